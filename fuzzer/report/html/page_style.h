#pragma once

#include <string_view>

namespace emifuzz::fuzzer::report {

inline constexpr std::string_view kPageStyle = R"css(
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1c2330; --faint: #5b6576; --rule: #dde1e8;
  --accent: #1f5fc4; --bad: #b42330; --keyword: #7a34b8; --literal: #0b6e53; --gone: #fde7e9; --added: #e0f5e6 }
@media (prefers-color-scheme: dark) {
  :root { --page: #11151c; --card: #1a202a; --ink: #e2e7ef; --faint: #9aa5b6; --rule: #303947;
    --accent: #79aefc; --bad: #ff8f98; --keyword: #cfa4fb; --literal: #6fd6b0; --gone: #42222a; --added: #17382a }
}
* { box-sizing: border-box }
body { margin: 0 auto; padding: 1rem; max-width: 72rem; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; margin: .5rem 0 0 }
h2 { font-size: 1.15rem; margin: 2rem 0 .5rem }
h3 { font-size: .85rem; margin: 1rem 0 .25rem; color: var(--faint) }
p { margin: .25rem 0 .75rem; color: var(--faint) }
a { color: var(--accent); text-decoration: none }
code, pre { font: 13px/1.5 ui-monospace, monospace }
figure, .tiles div, .scroll, details { margin: 0; padding: .6rem .8rem; background: var(--card);
  border: 1px solid var(--rule); border-radius: 6px }
.tiles, .plots { display: grid; gap: .6rem; margin: .6rem 0 }
.tiles { grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); color: var(--faint) }
.tiles strong { display: block; font-size: 1.35rem; color: var(--ink) }
.plots { grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr)) }
figcaption { font-weight: 600 }
svg { display: block; width: 100%; max-height: 16rem }
svg path { stroke: var(--rule) }
svg text { fill: var(--faint); font-size: 11px }
svg polyline { fill: none; stroke: var(--accent); stroke-width: 1.8; stroke-linejoin: round }
.scroll { overflow-x: auto }
table { border-collapse: collapse; white-space: nowrap; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; text-align: right; border-bottom: 1px solid var(--rule) }
th:first-child, .words { text-align: left }
tbody th { font-weight: 400 }
.matrix thead th { vertical-align: bottom; text-align: center; padding: .2rem }
.matrix thead th:first-child { text-align: left; padding-left: .6rem }
.matrix thead span { writing-mode: vertical-rl; rotate: 180deg; font-weight: 400 }
.matrix tbody th { max-width: min(34rem, 42vw); overflow: hidden; text-overflow: ellipsis }
.matrix td { min-width: 1.9rem; padding: 0; text-align: center; border-left: 1px solid var(--rule) }
.matrix td[title] { background: var(--accent); color: var(--card); font-weight: 600 }
details { margin: .4rem 0; content-visibility: auto; contain-intrinsic-size: auto 2.7rem }
details > div { scroll-margin-top: 6rem }
summary { cursor: pointer }
summary small { margin-left: .4rem; padding: 0 .45rem; border: 1px solid; border-radius: 1rem; color: var(--faint);
  white-space: nowrap }
summary small.new, .damage { color: var(--bad) }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem; margin: .75rem 0 }
dt { color: var(--faint) }
dd { margin: 0 }
pre { margin: 0; padding: .6rem; background: var(--page); border-radius: 4px; white-space: pre-wrap }
pre i { color: var(--faint) }
pre b { color: var(--keyword); font-weight: 400 }
pre u { color: var(--literal); text-decoration: none }
del, ins { display: block; text-decoration: none }
del { background: var(--gone) }
ins { background: var(--added) }
)css";

}  // namespace emifuzz::fuzzer::report
