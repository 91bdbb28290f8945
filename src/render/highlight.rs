//! Code blocks, coloured by syntect with a handful of short class names.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{
    ParseState, Scope, ScopeStack, SyntaxDefinition, SyntaxReference, SyntaxSet, SyntaxSetBuilder,
};

use super::{escape, escape_into};

/// syntect has no limit of its own, and some grammars take quadratic time in a line's length.
/// Limits of size, unlike one of time, keep builds reproducible.
const MAX_LINE_BYTES: usize = 500;
const MAX_BLOCK_BYTES: usize = 50_000;
const MAX_CACHED_LINES: usize = 4_000;
const MAX_POSITIONS_A_LINE: usize = 16;

/// Commands and kernels are most of the code in records. An editor's grammars for them tell
/// hundreds of scopes apart, which takes a sixth of a build, and a page has six colours.
static OWN_GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(|| {
    let mut set = SyntaxSetBuilder::new();
    for text in
        [include_str!("grammars/shell.sublime-syntax"), include_str!("grammars/c.sublime-syntax")]
    {
        set.add(SyntaxDefinition::load_from_str(text, true, None).expect("a valid grammar"));
    }
    set.build()
});
static OTHER_GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The innermost scope that starts with one of these decides the class; the first listed wins.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let classes = [
        ("comment", "c"),
        ("string", "s"),
        ("constant", "n"),
        ("keyword.operator", ""),
        ("keyword", "k"),
        ("storage", "k"),
        ("support.type", "k"),
        ("entity.name", "f"),
        ("support.function", "f"),
        ("variable.function", "f"),
        ("variable.other", "v"),
        ("variable.parameter.option", "v"),
        ("markup.inserted", "s"),
        ("markup.deleted", "k"),
    ];
    classes.map(|(scope, class)| (Scope::new(scope).expect("a valid scope"), class)).into()
});

/// A language's syntax, and the set in which its references are resolved.
#[derive(Clone, Copy)]
struct Grammar {
    syntax: &'static SyntaxReference,
    set: &'static SyntaxSet,
}

/// Where a grammar stands between two lines.
#[derive(Clone, PartialEq, Eq)]
struct Position {
    parser: ParseState,
    scopes: ScopeStack,
}

/// A line that has been highlighted: from which position, as what, and to which position.
struct Step {
    from: Rc<Position>,
    html: String,
    to: Rc<Position>,
}

type Steps = FxHashMap<(Scope, String), Vec<Step>>;

thread_local! {
    /// Steps by their grammar's scope and their line's text. Both languages of a page share their
    /// code, and many lines recur between records. A parser cannot cross threads.
    static STEPS: RefCell<Steps> = RefCell::default();
}

pub(crate) fn code_block(code: &str, language: &str) -> String {
    format!(
        "<div class=\"code\"><pre tabindex=\"0\"><code>{}</code></pre></div>\n",
        coloured(code, language)
    )
}

/// `language` is a fence's label or a file's extension. Logs and unknown languages stay plain.
pub(crate) fn coloured(code: &str, language: &str) -> String {
    let language = language.split([' ', ',', '{']).next().unwrap_or_default().to_ascii_lowercase();
    let fits =
        code.len() <= MAX_BLOCK_BYTES && code.lines().all(|line| line.len() <= MAX_LINE_BYTES);
    let mut html = None;
    if fits && let Some(grammar) = grammar(&language) {
        html = STEPS.with_borrow_mut(|steps| highlight(code, grammar, steps));
    }
    html.unwrap_or_else(|| escape(code)).trim_end_matches('\n').into()
}

fn grammar(language: &str) -> Option<Grammar> {
    let token = match language {
        "" | "text" | "txt" | "log" | "console" | "output" => return None,
        "pwsh" => "ps1",
        other => other,
    };
    // The other grammars are slow to load, so that waits until one is asked for.
    for set in [&OWN_GRAMMARS, &OTHER_GRAMMARS] {
        if let Some(syntax) = set.find_syntax_by_token(token) {
            return Some(Grammar { syntax, set });
        }
    }
    None
}

fn highlight(code: &str, grammar: Grammar, steps: &mut Steps) -> Option<String> {
    if steps.len() > MAX_CACHED_LINES {
        steps.clear();
    }
    let mut position =
        Rc::new(Position { parser: ParseState::new(grammar.syntax), scopes: ScopeStack::new() });
    let mut html = String::new();
    for line in code.lines() {
        let known = steps.entry((grammar.syntax.scope, line.into())).or_default();
        let at = match known.iter().position(|step| step.from == position) {
            Some(at) => at,
            None => {
                known.truncate(MAX_POSITIONS_A_LINE);
                known.push(step(line, Rc::clone(&position), grammar.set)?);
                known.len() - 1
            }
        };
        html += &known[at].html;
        position = Rc::clone(&known[at].to);
    }
    Some(html)
}

fn step(line: &str, from: Rc<Position>, set: &SyntaxSet) -> Option<Step> {
    let line = format!("{line}\n");
    let mut to = Position::clone(&from);
    let changes = to.parser.parse_line(&line, set).ok()?;
    let mut html = String::new();
    let mut open = "";
    for (text, change) in ScopeRegionIterator::new(&changes, &line) {
        to.scopes.apply(change).ok()?;
        let text = text.trim_end_matches('\n');
        if !text.is_empty() {
            switch_class(&mut html, &mut open, class(&to.scopes));
            escape_into(&mut html, text);
        }
    }
    switch_class(&mut html, &mut open, "");
    html.push('\n');
    // Most lines end where they began, and then share one position.
    let to = if to == *from { Rc::clone(&from) } else { Rc::new(to) };
    Some(Step { from, html, to })
}

/// Empty for plain text.
fn class(scopes: &ScopeStack) -> &'static str {
    for &scope in scopes.as_slice().iter().rev() {
        if let Some((_, class)) = CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(scope)) {
            return class;
        }
    }
    ""
}

/// Closes the `open` span and opens one of `class`, unless they are the same.
fn switch_class(html: &mut String, open: &mut &'static str, class: &'static str) {
    if *open == class {
        return;
    }
    if !open.is_empty() {
        html.push_str("</span>");
    }
    if !class.is_empty() {
        html.extend(["<span class=\"", class, "\">"]);
    }
    *open = class;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::regex;

    /// Each coloured piece as `class{text}`.
    fn marked(code: &str, language: &str) -> String {
        let html = coloured(code, language);
        let marked = regex!(r#"<span class="(.)">(.*?)</span>"#).replace_all(&html, "$1{$2}");
        marked
            .replace("&quot;", "\"")
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&amp;", "&")
    }

    #[test]
    fn a_command_is_told_from_its_arguments() {
        for (code, expected) in [
            (
                "A=1 make -j done 2>&1 | tee a#b # why",
                "v{A}=1 f{make} v{-j} done 2>&1 | f{tee} a#b c{# why}",
            ),
            ("cmake \\\n  build && ls", "f{cmake} \\\n  build && f{ls}"),
            ("for n in 1; do echo $n; done", "k{for }n k{in} 1; k{do} f{echo} v{$n}; k{done}"),
            (
                r#"echo "a $(id -u) $B" '$C'"#,
                r#"f{echo} s{"a }$(f{id} v{-u})s{ }v{$B}s{"} s{'$C'}"#,
            ),
        ] {
            assert_eq!(marked(code, "bash"), expected);
        }
    }

    #[test]
    fn a_here_document_is_a_string_up_to_its_own_word() {
        let code = "cat <<'END'\nit's\nEOF\nEND\nls";
        assert_eq!(marked(code, "sh"), "f{cat} <<'END'\ns{it's}\ns{EOF}\nEND\nf{ls}");
    }

    #[test]
    fn a_kernel_has_its_keywords_calls_and_comments() {
        for (code, expected) in [
            ("__global__ void f(int x2) // a", "k{__global__} k{void} f{f}(k{int} x2) c{// a}"),
            (r#"g<<<1e-6f>>>("//", '"');"#, r#"f{g}<<<n{1e-6f}>>>(s{"//"}, s{'"'});"#),
            ("#include <a.h>\n/* if\n*/ if", "k{#include} s{<a.h>}\nc{/* if}\nc{*/} k{if}"),
        ] {
            assert_eq!(marked(code, "cuda"), expected);
        }
    }

    #[test]
    fn other_languages_are_coloured_too_and_logs_are_not() {
        assert_eq!(marked("import os", "python"), "k{import} os");
        assert_eq!(marked("import os", "log"), "import os");
    }
}
