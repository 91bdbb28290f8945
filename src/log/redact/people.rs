//! The places in which a word is a person's user name.

use std::ops::Range;

use super::group_spans;
use super::mentions::is_impersonal;

/// Wherever a name stands as one.
pub(super) fn spans(text: &str) -> Vec<Range<usize>> {
    let place = ascii!(
        r"(?mx)
          # On shared disks, people keep their environments in a folder of their own name.
            /[\w.-]+/([\w.-]+)/(?:(?:ana|mini)(?:conda|forge)\d?|\.conda|\.cache)/
          | /(?:torchinductor_|pytest-of-|scratch/(?:users/)?)([\w.-]+)
          | ://([\w.-]+):(?u-i:[^\ \n/@])+@
          | ^(?:\((?u-i:[^)\n])*\)\ )?\[?([a-z_][\w.-]*)@[\w.-]+[:\ ](?u-i:.)*?[$\#%]\x20   # a prompt
          | \b(?:USER|LOGNAME|USERNAME)=([\w.-]+)"
    );
    let mut spans = group_spans(place, text);
    spans.retain(|span| !is_impersonal(&text[span.clone()]));
    spans.extend(user_names(text));
    // Clusters mount homes anywhere. `check` has never warned of these, so only redaction knows them.
    let mounted = ascii!(r#"(?:^|[\s"'=(])(?:/[\w.-]+)+/(?:home\d*|users)/([\w.-]+)/"#);
    for span in group_spans(mounted, text) {
        if !is_shared_account(&text[span.clone()]) {
            spans.push(span);
        }
    }
    spans
}

/// Where a home folder names a person.
pub(crate) fn user_names(text: &str) -> Vec<Range<usize>> {
    // The ranges are the letters of Europe and East Asia, without their punctuation.
    let home = ascii!(
        r"(?x)
          (?: (?:^|(?u-i:[^[:word:].])|\\n|-[IL]) (?:/data\d*|/mnt/\w+|/export|/public)? (?:/home/|/Users/) )
          (?u-i: ([[:word:]\xc0-\u052f\u3040-\ud7a3] [[:word:]\xc0-\u052f\u3040-\ud7a3.-]*) )
        | :\\+[Uu]sers\\+
          (?u-i: ([[:word:]\xc0-\u052f\u3040-\ud7a3] [[:word:]\xc0-\u052f\u3040-\ud7a3.-]* (?:\ [[:word:]\xc0-\u052f]+\\)?) )"
    );
    let mut names = Vec::new();
    // Few texts have such a folder, which plain searches show far sooner than the pattern.
    if !text.contains("/home/") && !text.contains("sers") {
        return names;
    }
    for span in group_spans(home, text) {
        let name = text[span.clone()].trim_end_matches(['\\', '.']);
        if !is_shared_account(name) {
            names.push(span.start..span.start + name.len());
        }
    }
    names
}

/// Whether an account comes with a system or an image, or stands for the reader's.
pub(super) fn is_shared_account(name: &str) -> bool {
    let shared = ascii!(
        r"(?ix)^(?: user | username | runner | runneradmin | ubuntu | root | admin | administrator
          | me | you | public | shared | ma-user | ec2-user | conda | linuxbrew )$"
    );
    shared.is_match(name)
}
