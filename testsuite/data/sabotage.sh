# shellcheck shell=bash
# Sourced after lib.sh. With -B"$SCRATCH/lost/" or -B"$SCRATCH/invented/", the compiler finds an
# assembler that first breaks the probes of a function: it drops them, or has some set the next too.

# sabotage FUNCTION
sabotage() {
  [[ $("$TARGET_CC" -dumpmachine) == x86_64-* ]] || skip "sabotages only x86-64 assembly"
  local range="/^$1:/,/\\.size/" kind
  # shellcheck disable=SC2016
  local -A edits=([lost]='{/movb\t\$1, /d}' [invented]='s/movb\t\$1, \([0-9]\)/movw\t$257, \1/')
  for kind in lost invented; do
    mkdir -p "$SCRATCH/$kind"
    echo "$range${edits[$kind]}" >"$SCRATCH/$kind/edit.sed"
    cat >"$SCRATCH/$kind/as" <<END
#!/bin/bash
sed -i -f "$SCRATCH/$kind/edit.sed" "\${@: -1}" && exec as "\$@"
END
    chmod +x "$SCRATCH/$kind/as"
  done
}
