"""Opens what `derive --format html` writes in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess
import unittest

from exports import EXAMPLES, FOREIGN, FRONT_DOOR, HOSTILE, problems_about, random_problem
from program import ProgramTest

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1100,900 --dump-dom"
).split() + (["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else [])
PROBE = """<script id="probe">
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const shown = selector => all(selector).filter(element => element.checkVisibility());
const texts = elements => elements.map(element => element.textContent);
document.body.dataset.found = JSON.stringify((() => { %s })());
</script></body>"""


class HtmlTest(ProgramTest):
    def page(self, problems, *options):
        files = [self.write(f"p{index}.causal", text) for index, text in enumerate(problems)]
        return self.run_docalc("derive", *files, "--format", "html", *options).stdout

    def in_browser(self, page, script):
        if not CHROMIUM:
            self.skipTest("needs chromium")
        path = self.folder / self.write("page.html", page.replace("</body>", PROBE % script))
        command = [CHROMIUM, *FLAGS, f"--user-data-dir={self.folder / 'profile'}", path.as_uri()]
        dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
        return json.loads(html.unescape(re.search('data-found="([^"]*)"', dom)[1]))

    def test_a_page_is_one_file_that_loads_nothing(self):
        page = self.run_docalc("derive", *EXAMPLES, "--format", "html").stdout
        self.assertEqual(page.count("<html"), 1)
        self.assertEqual(re.findall(r"<script|src=|href=\"(?!data:)|url\(|@import", page), [])

    def test_a_fragment_has_no_page_around_it(self):
        fragment = self.page([FRONT_DOOR], "--fragment")
        self.assertTrue(fragment.startswith('<div class="docalc'))
        self.assertNotIn("<body", fragment)

    def test_choosing_a_step_shows_its_cut_graph_and_its_sets(self):
        seen = self.in_browser(
            self.page([FRONT_DOOR]),
            """const look = () => ({
                 graphs: shown('.cut svg').length, removed: shown('.cut .edge.faint').length,
                 sets: ['a', 'b', 'given'].map(role => texts(shown(`.set.${role} mi`)))});
               return [look(), ...all('summary').map(step => (step.click(), look()))];""",
        )
        expected = [{"graphs": 0, "removed": 0, "sets": [[], [], []]}]
        for step in self.json_lines("derive", "p0.causal")[0]["derivation"][0]["steps"]:
            if claim := step.get("separation"):
                into, out_of = claim["edges_into_removed"], claim["edges_out_of_removed"]
                removed = sum(a in out_of or b in into for a, b in ("XM", "MY")) + ("X" in into or "Y" in into)
                expected.append({"graphs": 1, "removed": removed, "sets": [*claim["separates"], claim["given"]]})
        self.assertEqual(len(expected), 6)
        self.assertEqual(seen, expected)

    def test_names_stay_text_and_formulas_fit(self):
        names = HOSTILE + FOREIGN
        found = self.in_browser(
            self.page(problems_about(names) + [random_problem(seed, 20) for seed in range(4)]),
            """return {title: document.title, scripts: all('script').length, labels: texts(all('svg text')),
                 names: texts(all('math .name')),
                 html_in_math: all('math *').filter(e => !(e instanceof MathMLElement)).length,
                 too_wide: all('.display').filter(e => e.scrollWidth > e.clientWidth).length};""",
        )
        self.assertEqual(
            [found[key] for key in ("title", "scripts", "html_in_math", "too_wide")], ["Derivations", 1, 0, 0]
        )
        self.assertLessEqual(set(names), set(found["labels"]) & set(found["names"]))


if __name__ == "__main__":
    unittest.main()
