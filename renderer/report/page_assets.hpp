#pragma once

#include <string_view>

// How every page of the HTML report looks.
namespace ibl {

inline constexpr std::string_view page_style = R"css(
:root {
  color-scheme: light dark;
  --page: #f5f5f3; --card: #fff; --line: #dededa; --text: #1c1d1f; --faint: #63666c; --accent: #2563c9;
  --ok: #17733d; --differs: #c22a2a; --error: #9a5a00;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #141517; --card: #1e2023; --line: #34373c; --text: #e9e9e7; --faint: #9da1a8; --accent: #7fb0ff;
    --ok: #5fcf8b; --differs: #ff8078; --error: #f0b455;
  }
}
.ok { --status: var(--ok); }
.differs { --status: var(--differs); }
.error { --status: var(--error); }
.skipped { --status: var(--faint); }

* { box-sizing: border-box; }
body { max-width: 96rem; margin: 0 auto; padding: 2rem 1.5rem; background: var(--page); color: var(--text);
       font: 15px/1.5 system-ui, sans-serif; }
h1 { margin: 0; font-size: 1.9rem; letter-spacing: -.02em; }
h2 { margin: 2rem 0 .75rem; color: var(--faint); font-size: .8rem; letter-spacing: .08em; text-transform: uppercase; }
p { margin: .25rem 0; color: var(--faint); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
.counts { display: flex; gap: .5rem; margin-top: .75rem; }
.status { padding: 0 .7rem; border: 1px solid; border-radius: 1rem; color: var(--status); font-size: .8rem;
          font-weight: 600; text-align: center; white-space: nowrap; }

figure { margin: 0; }
figcaption { margin-top: .3rem; color: var(--faint); font-size: .85rem; overflow-wrap: anywhere; }
img { display: block; width: 100%; border-radius: 4px; cursor: pointer;
      background: repeating-conic-gradient(#8883 0 25%, #0000 0 50%) 0 0 / 16px 16px; }

.job { margin-bottom: .5rem; border: 1px solid var(--line); border-left: 4px solid var(--status); border-radius: 8px;
       background: var(--card); }
summary { display: grid; grid-template-columns: 5.5rem auto minmax(0, 1fr); gap: .25rem 1rem; align-items: baseline;
          padding: .6rem 1rem; cursor: pointer; }
.name { font-weight: 600; overflow-wrap: anywhere; white-space: pre-wrap; }
.message { overflow: hidden; color: var(--faint); text-overflow: ellipsis; white-space: nowrap; }
[open] .message { grid-column: 1 / -1; color: inherit; overflow-wrap: anywhere; white-space: pre-wrap; }
.pictures { display: grid; grid-template-columns: repeat(3, 1fr); gap: .75rem; padding: 0 1rem; }
dl { display: flex; flex-wrap: wrap; gap: .5rem 2rem; margin: .6rem 1rem; padding-top: .6rem;
     border-top: 1px solid var(--line); }
dt { color: var(--faint); font-size: .75rem; }
dd { margin: 0; font-variant-numeric: tabular-nums; }

.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(16rem, 1fr)); gap: 1rem; }
.sheet { overflow-x: auto; }
table { border-collapse: collapse; }
th, td { padding: .25rem; }
th { font-size: .85rem; overflow-wrap: break-word; }
tbody th { position: sticky; left: 0; max-width: 14rem; padding-right: .75rem; background: var(--page);
           text-align: right; }
tbody td { width: 22rem; min-width: 11rem; }
.tile .status { display: grid; place-content: center; aspect-ratio: 16 / 9; border-style: dashed; border-radius: 4px; }

dialog { width: min(94vw, 96rem); padding: 1rem; border: 1px solid var(--line); border-radius: 10px;
         background: var(--card); color: inherit; }
dialog::backdrop { background: #000b; }
#stage { position: relative; height: max(100vh - 15rem, 10rem); margin: .75rem 0; overflow: clip; background: var(--page); cursor: grab;
         image-rendering: pixelated; touch-action: none; user-select: none; }
#stage *, #stage img { position: absolute; border-radius: 0; cursor: inherit; }
#under, #over { inset: 0; background: var(--page); }
#over, .detail { pointer-events: none; }
#stage .whole, .detail { background: var(--picture, none) 0 0 / 100% 100%,
                         repeating-conic-gradient(#8883 0 25%, #0000 0 50%) 0 0 / 16px 16px var(--page); }
.detail { outline: 1px dashed #888; }
#stage #divider { top: 0; bottom: 0; width: 24px; margin-left: -12px; cursor: ew-resize;
                  background: linear-gradient(90deg, #0000 10px, #000 0 11px, #fff 0 13px, #000 0 14px, #0000 0); }
#divider::before, #divider::after { position: absolute; top: .5rem; padding: 0 .5rem; border-radius: 4px;
                                    background: #000b; color: #fff; font-size: .8rem; }
#divider::before { content: "Render"; right: 100%; }
#divider::after { content: "Golden"; left: 100%; }
#zoom { min-width: 4rem; font-variant-numeric: tabular-nums; text-align: center; }
dialog p { font-size: .85rem; }
dialog form, #tabs { display: flex; flex-wrap: wrap; gap: .4rem; align-items: center; }
dialog .name { margin-right: auto; }
button { padding: .25rem .8rem; border: 1px solid var(--line); border-radius: 6px; background: none; color: inherit;
         font: inherit; cursor: pointer; }
button[aria-pressed=true] { border-color: var(--accent); background: var(--accent); color: var(--card); }
)css";

}  // namespace ibl
