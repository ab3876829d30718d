import re
import subprocess
import sys

import pytest
from conftest import PATIENCE, ROOT


@pytest.mark.parametrize("page", ["benchmarks", "python"])
def test_the_code_of_a_page_runs(page, tmp_path):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    code = "".join(re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    code = f"import outwit.generating; outwit.generating.GENERATE_SECONDS = {PATIENCE}\n{code}"
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, stdout=subprocess.PIPE, text=True, check=True
    )
    printed = "".join(re.findall(r"^```output\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    assert printed and run.stdout == printed
