//! Whether the two languages are both there, current, and say the same.

use std::collections::BTreeSet;

use crate::diagnostic::{Code, Diagnostic};
use crate::input::Source;
use crate::record::{Lang, PLACEHOLDER, Part, Prose, Record, markdown};
use crate::text::{one_line, regex, shorten};

const MAX_QUOTED_CHARS: usize = 80;

pub(super) fn check(record: &Record, languages: &[Lang], faults: &mut Vec<Diagnostic>) {
    let incident = &record.incident;
    let prose = &incident.prose.0;
    if prose.is_empty() {
        return;
    }
    for &lang in languages {
        if !record.prose_files.contains_key(&lang) {
            let (present, _) = incident.prose(lang);
            let file = record.folder.label_of(&format!("{present}.md"));
            let message = format!("there is no {lang}.md beside this file");
            faults.push(Diagnostic::new(Code::MissingTranslation, file, message));
        } else if incident.is_stale(lang) {
            let key = "translation.digest";
            let message = format!("{lang}.md was translated from a text that has changed since");
            let help = format!("update {lang}.md, then run `faultbook translated {}`", incident.id);
            faults.push(
                record.facts_file.fault_at_key(Code::StaleTranslation, key, message).help(help),
            );
        }
    }
    if let Some(english) = prose.get(&Lang::En)
        && let Some(chinese) = prose.get(&Lang::Zh)
        && is_written(english)
        && is_written(chinese)
    {
        let pair = Pair { english, chinese, chinese_file: &record.prose_files[&Lang::Zh].source };
        faults.extend(pair.differing_steps());
        faults.extend(pair.differing_command());
        faults.extend(pair.differing_value(numbers));
        faults.extend(pair.differing_value(options));
    }
}

/// Until a draft is written, its two languages differ in every way.
fn is_written(prose: &Prose) -> bool {
    !prose.is_unfinished && !prose.bodies().any(|body| body.contains(PLACEHOLDER))
}

struct Pair<'a> {
    english: &'a Prose,
    chinese: &'a Prose,
    /// Where differences are marked.
    chinese_file: &'a Source,
}

impl Pair<'_> {
    fn fault(&self, marked: &str, message: String) -> Diagnostic {
        self.chinese_file.fault_at_text(Code::TranslationMismatch, marked, message)
    }

    fn differing_steps(&self) -> Option<Diagnostic> {
        let en = markdown::list_items(self.english.part(Part::Steps)).len();
        let zh = markdown::list_items(self.chinese.part(Part::Steps)).len();
        if en == zh {
            return None;
        }
        let message = format!("en.md has {en} steps and zh.md has {zh}");
        Some(self.fault(self.chinese.part(Part::Steps), message))
    }

    fn differing_command(&self) -> Option<Diagnostic> {
        // Nearly always the blocks were copied, which shows without parsing them.
        if fenced_text(self.english).eq(fenced_text(self.chinese)) {
            return None;
        }
        let en = commands(self.english);
        let zh = commands(self.chinese);
        if let Some(extra) = zh.difference(&en).next() {
            let quoted = shorten(extra, MAX_QUOTED_CHARS);
            return Some(self.fault(extra, format!("en.md does not have the command `{quoted}`")));
        }
        let quoted = shorten(en.difference(&zh).next()?, MAX_QUOTED_CHARS);
        Some(self.fault("", format!("zh.md does not have the command `{quoted}`")))
    }

    /// A value in one language only may just be spelt out in the other; one in each is a change.
    fn differing_value(&self, values: fn(&Prose) -> BTreeSet<String>) -> Option<Diagnostic> {
        let en = values(self.english);
        let zh = values(self.chinese);
        let only_en = en.difference(&zh).next()?;
        let only_zh = zh.difference(&en).next()?;
        let message = format!("only zh.md has `{only_zh}`, and only en.md has `{only_en}`");
        Some(self.fault(only_zh, message))
    }
}

/// What stands between fences of backticks, and all of a body that has fences of another kind.
fn fenced_text(prose: &Prose) -> impl Iterator<Item = &str> {
    prose.bodies().flat_map(|body| {
        if body.contains("~~~") || body.contains("````") {
            return vec![body];
        }
        body.split("```").skip(1).step_by(2).collect()
    })
}

/// The lines of the code blocks, without comments, which may be translated.
fn commands(prose: &Prose) -> BTreeSet<String> {
    let comment = regex!(r"(^|\s)(#|//)( |$|[^ -~])");
    let with_code = prose.bodies().filter(|body| body.contains("```") || body.contains("~~~"));
    let mut commands = BTreeSet::new();
    for block in with_code.flat_map(markdown::code_blocks) {
        for line in block.lines() {
            let command = one_line(comment.split(line).next().unwrap_or_default());
            if !command.is_empty() {
                commands.insert(command);
            }
        }
    }
    commands
}

/// Numbers of two digits or more that stand alone, without separators.
fn numbers(prose: &Prose) -> BTreeSet<String> {
    let pattern = regex!(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)*");
    let mut numbers = BTreeSet::new();
    for body in prose.bodies() {
        for found in pattern.find_iter(body) {
            let ends_a_name =
                body[..found.start()].ends_with(|c: char| c.is_ascii_alphabetic() || c == '_');
            // Chinese counts in other units, and writes dates in numbers.
            let has_chinese_unit =
                body[found.end()..].trim_start().starts_with(['万', '亿', '千', '月', '日']);
            if found.len() > 1 && !ends_a_name && !has_chinese_unit {
                numbers.insert(found.as_str().replace(',', ""));
            }
        }
    }
    numbers
}

/// Options and assignments in backticks, such as `-ub 4`.
fn options(prose: &Prose) -> BTreeSet<String> {
    let spans = prose.bodies().flat_map(|body| body.split('`').skip(1).step_by(2));
    spans
        .filter(|code| !code.contains('\n') && (code.starts_with('-') || code.contains('=')))
        .map(Into::into)
        .collect()
}
