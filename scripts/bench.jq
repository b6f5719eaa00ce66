# The figures of scripts/bench, from the JSON of `emifuzz status` and `emifuzz findings`.

def median: sort | if length == 0 then null else (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2 end;
def rounded($steps): if . == null then "-" else . * $steps | round / $steps end;
def share($whole): if $whole > 0 then "\(100 * . / $whole | rounded(10))%" else "-" end;
def row($name; $value): "  \($name + " " * (42 - ($name | length)))\($value)";

$status[0] as $s
| $listing[0].groups as $groups
| [$groups[].findings[]] as $findings
| "\($s.target.name) \($s.target.version), seed \($s.seed)",
  row("CPU-seconds"; $s.cpu_seconds | rounded(10)),
  row("  in the target"; $s.target_cpu_seconds | share($s.cpu_seconds)),
  row("  in triage"; $s.triage_cpu_seconds | share($s.cpu_seconds)),
  row("checks"; $s.checks),
  row("checks per CPU-second"; $s.checks / $s.cpu_seconds | round),
  row("  triage aside"; $s.checks / ($s.cpu_seconds - $s.triage_cpu_seconds) | round),
  row("inconclusive"; $s.inconclusive | share($s.checks + $s.inconclusive)),
  row("features"; $s.features),
  row("worker restarts"; $s.restarts),
  row("peak memory of a worker, MB"; $s.peak_worker_bytes / 1e6 | round),
  row("failures seen"; $s.failures),
  row("failures reduced"; [$groups[].reduced] | add // 0),
  row("groups"; $s.groups),
  row("flaky"; $s.flaky),
  row("CPU-seconds to the first group"; [$groups[].cpu_seconds] | min | rounded(100)),
  row("median kept reproducer, bytes"; [$findings[].bytes] | median | rounded(1)),
  row("  before reduction"; [$findings[].reduction.original_bytes] | median | rounded(1)),
  row("  CPU-seconds to reduce it"; [$findings[].reduction.cpu_seconds] | median | rounded(100)),
  ""
