#include "passproof/fuzz/report/html.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "passproof/fuzz/languages/spirv/disassembler.h"
#include "passproof/fuzz/report/diff.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

constexpr std::string_view kPageStart = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>passproof report</title><style>
:root { color-scheme: light dark; --ink: #1c2128; --faint: #59636e; --rule: #d1d9e0; --box: #f6f8fa;
  --fault: #b3261e; --line: #0b62c4; --cut: #ffe3e0; --new: #d9f7df; background: #fff }
@media (prefers-color-scheme: dark) { :root { --ink: #e6edf3; --faint: #9aa4af; --rule: #3a424c;
  --box: #161b22; --fault: #ff8a80; --line: #6cb0ff; --cut: #4a1d1d; --new: #15381f;
  background: #0d1117 } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); max-width: 68rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2.2rem } h3 { margin-bottom: .3rem } a { color: var(--line) }
section { border-top: 1px solid var(--rule); margin-top: 1.6rem }
.wide, pre { overflow-x: auto } table { border-collapse: collapse; overflow-wrap: normal }
th, td { padding: .25rem .7rem; border-bottom: 1px solid var(--rule); text-align: left }
.number { text-align: right; font-variant-numeric: tabular-nums }
.fault { color: var(--fault); font-weight: 600 } .faint { color: var(--faint) }
pre { background: var(--box); padding: .7rem; border-radius: 6px; font-size: 13px; max-height: 44rem }
del, ins { display: inline-block; min-width: 100%; text-decoration: none }
del { background: var(--cut) } ins { background: var(--new) } summary { cursor: pointer }
svg { width: 21rem; max-width: 100%; margin-right: 1rem } svg text { fill: var(--faint); font-size: 12px }
svg path { fill: none; stroke: var(--rule) } svg polyline { fill: none; stroke: var(--line); stroke-width: 2 }
</style></head><body><h1>passproof report</h1>
)";

/// All text from programs, compilers and files goes through this.
std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : printable(text)) {
    switch (letter) {
    case '&': html += "&amp;"; break;
    case '<': html += "&lt;"; break;
    case '>': html += "&gt;"; break;
    case '"': html += "&quot;"; break;
    default: html += letter;
    }
  }
  return html;
}

std::string disclosure(std::string_view title, const std::string& html, bool isOpen) {
  return fmt::format("<details{}><summary>{}</summary><pre>{}</pre></details>\n",
                     isOpen ? " open" : "", escaped(title), html);
}

std::string programHtml(const Program& program) {
  const Program text = disassembled(program);
  return text.format == Format::Spirv ? "See the .spvasm file in the finding's folder."
                                      : escaped(text.bytes);
}

std::string diffHtml(const Program& before, const Program& after) {
  std::string html;
  for (const DiffLine& line : diffHunks(before.bytes, after.bytes)) {
    const std::string text = escaped(line.mark + line.text);
    const char* const tag = line.mark == '-' ? "del" : "ins";
    html += line.mark != '-' && line.mark != '+' ? text + "\n"
                                                 : fmt::format("<{0}>{1}</{0}>\n", tag, text);
  }
  return html;
}

std::string remarksOn(const StoredFinding& finding) {
  if (finding.flaky) return "flaky";
  return finding.reduced ? "" : "not fully reduced";
}

std::string findingsTable(const std::vector<StoredFinding>& findings) {
  std::string html = R"(<div class="wide"><table><tr><th>Finding<th>Verdict<th>Pass<th>Compiler)"
                     R"(<th class="number">Hits<th class="number">Instructions<th>)";
  for (std::size_t index = 0; index < findings.size(); ++index) {
    const StoredFinding& finding = findings[index];
    const Result& fault = finding.fault;
    html += fmt::format(
        R"(<tr><td><a href="#finding-{}">{}</a><td class="fault">{}<td>{}<td>{})"
        R"(<td class="number">{}<td class="number">{}<td class="faint">{})"
        "\n",
        index, escaped(finding.id), oracle::nameOf(fault.verdict()), escaped(fault.pass),
        fault.compiler ? escaped(fault.compiler->name + " " + fault.compiler->version) : "",
        finding.count, lengthOf(fault.original ? *fault.original : *fault.before),
        remarksOn(finding));
  }
  return html + "</table></div>\n";
}

std::string findingSection(const StoredFinding& finding, std::size_t index) {
  const Result& fault = finding.fault;
  std::string html = fmt::format(R"(<section id="finding-{}"><h3>{}</h3><pre>{}</pre>)", index,
                                 escaped(finding.id), escaped(describe(fault)));
  if (fault.original) {
    html += fmt::format("<p>Replay it: <code>passproof repro {}</code></p>\n",
                        escaped(shellWord(pathArgument(finding.path))));
  }
  bool showsDiff = false;
  if (fault.before && fault.after) {
    const Program before = disassembled(*fault.before);
    const Program after = disassembled(*fault.after);
    showsDiff = before.format == after.format && before.format != Format::Spirv;
    html += showsDiff ? disclosure("Before and after the pass", diffHtml(before, after), true)
                      : disclosure("After the pass", programHtml(after), false);
  }
  if (const std::optional<Program>& written = fault.intermediate) {
    html += disclosure(fmt::format("The {} on the way", languageOf(written->format).name()),
                       programHtml(*written), true);
  }
  html += disclosure("The program", programHtml(fault.original ? *fault.original : *fault.before),
                     !showsDiff);
  if (!trim(fault.log).empty()) {
    html += disclosure("The compiler's output", escaped(fault.log), false);
  }
  return html + "</section>\n";
}

std::string verdictsTable(const std::vector<PastCampaign>& campaigns) {
  std::map<std::pair<std::string, std::string>, VerdictCounts> rows;
  VerdictCounts columns;
  for (const PastCampaign& campaign : campaigns) {
    for (const auto& [pass, counts] : campaign.passes) {
      for (const auto& [verdict, count] : counts) {
        rows[{campaign.compiler, pass}][verdict] += count;
        columns[verdict] += count;
      }
    }
  }
  std::string html =
      R"(<h2>Verdicts by pass</h2><div class="wide"><table><tr><th>Compiler<th>Pass)";
  for (const auto& [verdict, total] : columns) {
    html += fmt::format(R"(<th class="number">{})", oracle::nameOf(verdict));
  }
  for (auto& [name, counts] : rows) {
    html += fmt::format("\n<tr><td class=\"faint\">{}<td>{}", escaped(name.first),
                        escaped(name.second));
    for (const auto& [verdict, total] : columns) {
      const char* const style = oracle::isFault(verdict) ? " fault" : "";
      html += fmt::format(R"(<td class="number{}">{})", counts[verdict] == 0 ? " faint" : style,
                          counts[verdict]);
    }
  }
  return html + "</table></div>\n";
}

std::string chart(const std::vector<Milestone>& progress, std::string_view title,
                  std::uint64_t Milestone::* total) {
  const Milestone& last = progress.back();
  const double top = std::max(static_cast<double>(last.*total), 1.0);
  std::string points;
  for (const Milestone& moment : progress) {
    points +=
        fmt::format("{:.1f},{:.1f} ", 60 + (270 * moment.seconds / std::max(last.seconds, 1e-3)),
                    130 - (100 * static_cast<double>(moment.*total) / top));
  }
  return fmt::format(
      R"(<svg viewBox="0 0 340 155" role="img" aria-label="{0} over time: {1} in {2:.0f} s">)"
      R"(<text x="60" y="16">{0}</text><path d="M60 30V130H330"/><polyline points="{3}"/>)"
      R"(<text x="54" y="34" text-anchor="end">{4:.0f}</text>)"
      R"(<text x="54" y="134" text-anchor="end">0</text><text x="60" y="147">0 s</text>)"
      R"(<text x="330" y="147" text-anchor="end">{2:.0f} s</text></svg>)",
      title, last.*total, last.seconds, points, top);
}

std::string progressCharts(const std::vector<PastCampaign>& campaigns) {
  std::string html = "<h2>Progress over time</h2>\n";
  for (const PastCampaign& campaign : campaigns) {
    if (campaign.progress.empty()) continue;
    html += fmt::format(R"(<h3>{} <span class="faint">{}{}</span></h3>)",
                        escaped(campaign.compiler), escaped(campaign.started),
                        campaign.seed ? fmt::format(", seed {}", *campaign.seed) : "");
    html += chart(campaign.progress, "Programs checked", &Milestone::programs) +
            chart(campaign.progress, "Distinct faults", &Milestone::findings) +
            chart(campaign.progress, "Hits", &Milestone::hits) + "\n";
  }
  return html;
}

} // namespace

std::string htmlReport(const std::vector<StoredFinding>& findings,
                       const std::vector<PastCampaign>& campaigns,
                       const std::vector<std::string>& problems) {
  std::uint64_t programs = 0;
  for (const PastCampaign& campaign : campaigns) {
    if (!campaign.progress.empty()) programs += campaign.progress.back().programs;
  }
  std::string html = fmt::format("{}<p>{}", kPageStart, counted(findings.size(), "finding"));
  if (!campaigns.empty()) {
    html += fmt::format("; {} checked in {}", counted(programs, "program"),
                        counted(campaigns.size(), "campaign"));
  }
  html += ".</p>\n";
  for (const std::string& problem : problems) {
    html += fmt::format("<p class=\"fault\">Left out: {}</p>\n", escaped(problem));
  }
  if (!findings.empty()) html += "<h2>Findings</h2>" + findingsTable(findings);
  if (!campaigns.empty()) html += progressCharts(campaigns) + verdictsTable(campaigns);
  for (std::size_t index = 0; index < findings.size(); ++index) {
    html += findingSection(findings[index], index);
  }
  return html + "</body></html>\n";
}

} // namespace passproof::fuzz
