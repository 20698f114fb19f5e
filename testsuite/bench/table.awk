# Prints one `measure` as a table: a row for each program, and then the geometric means.
# Without a `title`, it prints the bare values of one column.

function cell(program, column,    parts) {
  if (split(column, parts, "/") == 1)
    return value[program, column]
  return value[program, parts[1]] / value[program, parts[2]]
}

function shown(number) {
  return sprintf(number >= 100 ? "%.0f" : number >= 10 ? "%.1f" : number >= 1 ? "%.2f" : "%.3f", number)
}

function print_row(name, cells,    c, row) {
  for (c = 1; c <= column_count; c++)
    row = row " " shown(cells[c]) " |"
  print title ? "| " name " |" row : cells[1]
}

$1 == measure {
  if (!($2 in is_listed))
    programs[is_listed[$2] = ++program_count] = $2
  value[$2, $3] = $4
}

END {
  column_count = split(columns, column_names, " ")
  for (c = 1; c <= column_count; c++) {
    heading = heading " " column_names[c] " |"
    rule = rule "---|"
  }
  if (title)
    print "| " title " |" heading "\n|---|" rule
  for (p = 1; p <= program_count; p++) {
    for (c = 1; c <= column_count; c++) {
      cells[c] = cell(programs[p], column_names[c])
      logarithms[c] += log(cells[c])
    }
    print_row(programs[p], cells)
  }
  for (c = 1; c <= column_count; c++)
    cells[c] = exp(logarithms[c] / program_count)
  if (program_count > 1 || !title)
    print_row("Geometric mean", cells)
}
