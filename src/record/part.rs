//! The sections that a write-up is expected to have, and the headings people give them.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::values::Lang;
use crate::text::{fold, regex};

/// In the order of the page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Summary,
    Scenario,
    Error,
    TellingApart,
    Cause,
    RuledOut,
    Checklist,
    Steps,
    Verification,
    Caveats,
    Sources,
}

/// Each part's anchor, then its English and Chinese headings, the usual one first.
const NAMES: [(Part, &str, &str, &str); 11] = [
    (
        Part::Summary,
        "summary",
        "Summary|Quick answer|Quick conclusion|TL;DR|Conclusion|Conclusions|In short",
        "快速结论|结论|摘要|总结|一句话结论",
    ),
    (
        Part::Scenario,
        "scenario",
        "Scenario|Scenarios|Problem|Symptom|Symptoms|Background|Description|Problem description|What happened|Context|Steps to reproduce|Reproduction|How to reproduce|Describe the bug",
        "问题场景|场景|问题|问题描述|问题现象|故障现象|现象|症状|背景|问题背景|复现|复现步骤|问题复现",
    ),
    (
        Part::Error,
        "error",
        "Raw error|Error|Errors|Error message|Error messages|Error log|Log|Logs|Log output|Relevant log output|Stack trace|Traceback",
        "报错原文|报错|报错信息|错误信息|报错日志|错误日志|日志",
    ),
    (
        Part::TellingApart,
        "telling-apart",
        "Telling it apart|Telling them apart|How to tell it apart|How to tell them apart|Look-alikes",
        "如何区分|区分方法|相似问题",
    ),
    (
        Part::Cause,
        "cause",
        "Cause|Causes|Root cause|Root cause analysis|Cause analysis|Analysis|Diagnosis|Why it happens",
        "原因分析|原因|根因|根因分析|根本原因|问题原因|问题分析|根因定位|根因假设|分析",
    ),
    (
        Part::RuledOut,
        "ruled-out",
        "Ruled out|Causes ruled out|What did not help|What didn't help",
        "已排除的原因|已排除|排除的原因|已排除的假设|无效的尝试",
    ),
    (
        Part::Checklist,
        "checklist",
        "Environment checklist|Checklist|Environment|Environment check|Environment checks|What to check|System info",
        "环境排查|环境|环境检查|环境信息|排查清单|检查清单|运行环境|适用环境",
    ),
    (
        Part::Steps,
        "steps",
        "Steps|Solution|Solutions|Fix|The fix|How to fix|Resolution|Workaround|Workarounds|Steps to fix",
        "解决步骤|解决方案|解决方法|解决办法|修复方法|修复步骤|修复方案|最快修复方案|处理步骤|步骤|规避方案",
    ),
    (
        Part::Verification,
        "verification",
        "Verification|Verify|How to verify|Validation|Verify the fix|Verifying the fix",
        "验证方法|验证|如何验证|验证步骤|结果验证",
    ),
    (Part::Caveats, "caveats", "Caveats|Caveat|Notes|Limitations", "注意事项|注意|备注|局限"),
    (
        Part::Sources,
        "sources",
        "Sources|Source|References|Reference|Links",
        "参考来源|来源|参考|参考资料|参考链接",
    ),
];

impl Part {
    pub(crate) const REQUIRED: [Self; 5] =
        [Self::Scenario, Self::Cause, Self::Checklist, Self::Steps, Self::Verification];

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|names| names.0)
    }

    /// The part that a heading names, whatever its case, numbering and punctuation.
    pub(crate) fn named(heading: &str) -> Option<Self> {
        static BY_NAME: LazyLock<HashMap<String, Part>> = LazyLock::new(|| {
            Part::all().flat_map(|part| part.names().map(move |name| (fold(name), part))).collect()
        });
        // Folding Chinese is slow, and most such headings are a name as they stand.
        if let Some(&part) = BY_NAME.get(heading) {
            return Some(part);
        }
        let numbering = regex!(r"^\s*[(（]?([0-9]+|[一二三四五六七八九十]+)[.、)）．\s]");
        BY_NAME.get(&fold(&numbering.replace(heading, ""))).copied()
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        let (_, _, english, chinese) = NAMES[self as usize];
        english.split('|').chain(chinese.split('|'))
    }

    pub(crate) fn anchor(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub(crate) fn heading(self, lang: Lang) -> &'static str {
        let (_, _, english, chinese) = NAMES[self as usize];
        let names = if lang == Lang::En { english } else { chinese };
        names.split('|').next().unwrap_or(names)
    }
}
