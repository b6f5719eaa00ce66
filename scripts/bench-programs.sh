# shellcheck shell=bash disable=SC2154  # scripts/bench sets $root, $emifuzz and $folder.
# The parts of scripts/bench on C that emifuzz did not write. They need Debian's csmith, libcsmith-dev and gcc-12-source.

write_csmith_programs() {
  local seed
  mkdir -p "$folder/csmith-programs"
  for seed in $(seq 40); do (cd "$folder" && csmith --seed "$seed") >"$folder/csmith-programs/$seed.c"; done
}

unpack_torture_programs() {
  mkdir -p "$folder/torture"
  tar xf /usr/src/gcc-12/gcc-12*.tar.xz -C "$folder/torture" --strip-components=5 --no-wildcards-match-slash \
    --wildcards '*/gcc/testsuite/gcc.c-torture/execute/*.c'
}

# check_each OPTION...: checks the programs that standard input names, and counts the results and their reasons.
check_each() {
  local program
  while read -r program; do
    "$emifuzz" check cc "$program" "$@" --json 2>/dev/null || true
  done | jq -rs '[.[].results[]] | "\(length) programs, \(map(.checks) | add) checks",
    (map(.result + (.reason // "" | sub("^[^ ]+ "; ": ") | split(": ")[:2] | join(": "))) | group_by(.)[] | "  \(length) \(.[0])")'
}

part_csmith() {
  local compiler
  write_csmith_programs
  for compiler in gcc-12 clang-19; do
    printf '%s: ' "$compiler"
    printf '%s\n' "$folder"/csmith-programs/*.c | check_each --cc "$compiler" -I /usr/include/csmith --jobs 1
  done
}

part_torture() {
  unpack_torture_programs
  printf '%s\n' "$folder"/torture/*.c | LC_ALL=C sort | awk 'NR % 4 == 0' | check_each --cc gcc-12 --flags=-O2 --jobs 1
}

part_seeds() {
  write_csmith_programs
  unpack_torture_programs
  campaign seeds 20m cc --cc gcc-12 -I /usr/include/csmith --only-seeds --corpus "$folder/csmith-programs" \
    --corpus "$folder/torture" --seed 1
  "$emifuzz" status --json "$folder/seeds" |
    jq -r '.seeds | "\(length) seeds were visited, and \(map(select(.refusal != "")) | length) of them refused"'
  report "$folder/seeds"
}

# The median of five runs. Give another build in $EMIFUZZ to compare.
part_check() {
  local command=("$emifuzz" check cc "$root/docs/examples/collatz.c" --cc gcc-12) seconds
  seconds=$(for _ in 1 2 3 4 5; do cpu_seconds "${command[@]}"; done | sort -n | sed -n 3p)
  echo "$("${command[@]}" --json | jq '.results[0].checks') checks in $seconds CPU-seconds"
}
