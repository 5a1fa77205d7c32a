# Turns javap's output into a line for each public type, each of its supertypes and each of its
# members, so that an addition changes no line.

/\{$/ {
  type = ""
  if ($1 != "public") next
  header = $0
  sub(/ \{$/, "", header)
  match(header, /org\.scantoken[^ <]*/)
  type = substr(header, RSTART, RLENGTH)
  count = 0
  if (match(header, / (implements|interface .* extends) /)) {
    count = split(substr(header, RSTART + RLENGTH), supertypes, ",")
    header = substr(header, 1, RSTART + RLENGTH - 1)
    sub(/ (implements|extends) $/, "", header)
  }
  print type ": " header
  for (i = 1; i <= count; i++) {
    sub(/^ /, "", supertypes[i])
    print type ": is " supertypes[i]
  }
}

/^  / && type != "" {
  gsub(/^  |synchronized |native |;$/, "")
  print type ": " $0
}
