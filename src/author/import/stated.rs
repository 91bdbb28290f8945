//! What a write-up says in its sentences: whether there is a fix, how sure the cause is, and
//! which step to try first.

use super::code::prose;
use super::placed::Placed;
use super::sentences::sentences;
use crate::record::{Confidence, Part, Status, markdown};
use crate::text::regex;

/// Whether a sentence says that a fix is merged or released, and does not merely hope so.
pub(super) fn reports_release(sentence: &str) -> bool {
    let released = regex!(
        r"(?i)\b(fixed|resolved|addressed) (in|since|as of) (\S+ ){0,2}[`\[]?(v?\d|b\d|#|main|master|latest|release|http)|\b(fixed|resolved|closed) (by|via|with) (PR |commit )?\[?(#|http|[0-9a-f]{7})|\b(has been|was|is now|is already) (fixed|merged) ?(upstream|in|into|[.!,]|$)|已经?(在|于|由).{1,40}(修复|合入)|(版本?|上游|官方|主线|[0-9]) ?中?已经?(修复|解决)|已经?(合并|合入)"
    );
    released.is_match(sentence) && !is_doubted(sentence)
}

pub(super) fn is_doubted(sentence: &str) -> bool {
    regex!(r"(?i)\b(not|never|until|once|if|whether|will|would|should|may|might|still|maybe)\b|n't|[?？]|未|没有|等待|是否|如果|若|仍|可能")
        .is_match(sentence)
}

impl Placed {
    pub(super) fn take_status(&mut self) {
        if self.given.status {
            return;
        }
        let text = prose(&self.all_text());
        let steps = self.text_of(&[Part::Steps]);
        let nothing_known = regex!(
            r"(?i)\bno (known )?(fix|workaround|solution)|^\W*(none|unknown|n/a)\W*$|暂无|尚无|没有.{0,4}(办法|方案)|未解决|^无\W*$"
        );
        let offers_a_way = sentences(&steps).iter().any(|it| !nothing_known.is_match(it));
        self.facts.status = if sentences(&text).into_iter().any(reports_release) {
            Status::Fixed
        } else if offers_a_way {
            Status::Workaround
        } else {
            Status::Open
        };
        self.notes.push(format!("guessed status: {}", self.facts.status));
    }

    pub(super) fn take_confidence(&mut self) {
        let cause = prose(&self.text_of(&[Part::Cause]));
        if self.given.confidence || cause.trim().is_empty() {
            return;
        }
        // The main cause comes first. Later sentences weigh side issues.
        let stated = sentences(&cause).into_iter().find_map(confidence_in);
        self.facts.confidence = stated.unwrap_or(Confidence::Likely);
        self.notes.push(format!("guessed confidence: {}", self.facts.confidence));
    }

    /// Search results show only the first step.
    pub(super) fn put_preferred_step_first(&mut self) {
        if let Some(steps) = with_preferred_first(&self.text_of(&[Part::Steps])) {
            self.outline.parts.insert(Part::Steps, vec![steps]);
            self.notes.push("moved the step that the text prefers to the top".into());
        }
    }
}

fn confidence_in(sentence: &str) -> Option<Confidence> {
    let unknown = regex!(
        r"(?i)\b(unknown|unclear)\W*$|cause is (still )?(unknown|unclear|not known)|no idea|(do not|don't) know|原因(不明|未知|不详)|(尚未|还没有?|未能)(定位|查明|找到)|不清楚"
    );
    let hedged = regex!(
        r"(?i)\b(likely|probably|possibly|may|might|suspect|seems?|perhaps)\b|可能|推测|怀疑|疑似|假设|大概"
    );
    let confirmed =
        regex!(r"(?i)\b(confirmed|verified|bisected|proved)\b|已经?(确认|证实)|经(确认|验证)");
    if unknown.is_match(sentence) {
        Some(Confidence::Unknown)
    } else if hedged.is_match(sentence) {
        Some(Confidence::Likely)
    } else if confirmed.is_match(sentence)
        && !regex!(r"(?i)(not|n't) (yet |been )*(confirm|verif)").is_match(sentence)
    {
        Some(Confidence::Confirmed)
    } else {
        None
    }
}

/// `None` if no later step is preferred, or if moving it would break the text.
fn with_preferred_first(steps: &str) -> Option<String> {
    let preferred = regex!(
        r"(?i)(^|[^不])优先尝试|首选(方案|方法|做法)|[（(【]推荐[）)】]|推荐(方案|做法)|\((recommended|preferred)\)|\. \W*(recommended|preferred)\W*:|try this first"
    );
    if !preferred.is_match(steps)
        || regex!(r"(?i)\bstep \d|第 ?\w ?步|步骤 ?\d|上一步").is_match(steps)
    {
        return None;
    }
    let mut items = markdown::list_items(steps);
    let at = items.iter().position(|item| preferred.is_match(item)).filter(|&at| at > 0)?;
    items.truncate(at + 1);
    // Text between two items belongs to one of them, and would be left behind.
    let run = items.concat();
    let start = steps.find(&run)?;
    items.rotate_right(1);
    let mut moved = String::new();
    for (item, number) in items.iter().zip(1..) {
        let item = regex!(r"^\d+").replace(item.trim_end(), format!("{number}"));
        moved += &format!("{item}\n");
    }
    let gap = &run[run.trim_end().len()..];
    let after = &steps[start + run.len()..];
    if after.trim_start().starts_with("```") {
        return None;
    }
    Some(format!("{}{}{gap}{after}", &steps[..start], moved.trim_end()))
}
