# Defines structcov-dump. runtime/core/dump_format.h gives the layout that it reads and writes.
define structcov-dump
  set $structcov_first = (unsigned) &__structcov_table
  set $structcov_stop = $structcov_first + *(unsigned *) &__structcov_table_size
  dump binary value $arg0 (unsigned) ($structcov_stop - $structcov_first)
  append binary memory $arg0 $structcov_first $structcov_stop
  set $structcov_unit = (unsigned *) $structcov_first
  while (unsigned) $structcov_unit < $structcov_stop
    if $structcov_unit[0] != 0xfec05c01
      echo structcov: the target does not hold the program that gdb has loaded\n
      loop_break
    end
    append binary memory $arg0 $structcov_unit[2] $structcov_unit[2]+$structcov_unit[3]
    set $structcov_unit = $structcov_unit + $structcov_unit[1] / 4
  end
end

document structcov-dump
Save the hits of the halted firmware for `structcov import`.
Example: structcov-dump hits.bin
end
