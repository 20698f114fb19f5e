@ Sets the bit of one probe. Each unit has a copy, after which the address of its hits follows.
@ The caller pushes the probe's number; this pops it, and keeps every register but the flags.
push {r0, r1, r2, r3}
ldr r1, [sp, #16]
ldr r0, 3f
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
3:
