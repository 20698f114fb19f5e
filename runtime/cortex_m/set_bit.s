@ Sets the bit of one probe, and keeps every register but ip, lr and the flags. Each unit has a
@ copy, in which the name of its bytes stands for the word in capitals.
.syntax unified
.balign 4
.globl HITS_set_inline, HITS_set_pushed
.hidden HITS_set_inline, HITS_set_pushed

@ The probe's number is the halfword after the call.
.thumb_func
HITS_set_inline:
sub sp, #4
push {r0, r1, r2, r3}
mov r0, lr
subs r0, #1
ldrh r1, [r0]
adds r0, #3
mov lr, r0
b 4f

@ The caller has pushed the number, and this pops it.
.thumb_func
HITS_set_pushed:
push {r0, r1, r2, r3}
ldr r1, [sp, #16]

4: ldr r0, 3f
lsrs r2, r1, #3
adds r0, r2
movs r2, #7
ands r1, r2
movs r2, #1
lsls r2, r1
@ A bit that is set is left alone, or a probe inside the user's own exclusive access would make
@ that fail for ever.
ldrb r1, [r0]
tst r1, r2
bne 2f
.if .Lstructcov_has_exclusives
1: ldrexb r1, [r0]
orrs r1, r2
strexb r3, r1, [r0]
cmp r3, #0
bne 1b
.else
mrs r3, primask
cpsid i
ldrb r1, [r0]
orrs r1, r2
strb r1, [r0]
msr primask, r3
.endif
2: pop {r0, r1, r2, r3}
add sp, #4
bx lr
.balign 4
3: .long HITS
