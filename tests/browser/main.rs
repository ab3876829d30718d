//! The HTML and SVG of `outwit show`, in headless Chromium. The tests are in `pages.test.js`.

use std::process::Command;

#[test]
#[ignore = "needs Chromium, Node.js, and `npm ci` in tests/browser"]
fn pages_work_in_a_browser() {
    let mut node = Command::new("node");
    node.args(["--test", "tests/browser/pages.test.js"])
        .env("OUTWIT", env!("CARGO_BIN_EXE_outwit"));
    let output = node.output().expect("Node.js is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
