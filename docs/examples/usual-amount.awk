# Learns what each user usually pays. "pay USER AMOUNT" adds to a history, and "ask USER" prints the median of it.
$1 == "pay" {
  history = $2
  for (at = ++count[history]; at > 1 && paid[history, at - 1] > $3 + 0; at--) paid[history, at] = paid[history, at - 1]
  paid[history, at] = $3 + 0
}
$1 == "ask" {
  history = $2
  print paid[history, int((count[history] + 1) / 2)]
}
