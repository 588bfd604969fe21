"""`docalc graph draw`"""

import itertools
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

from exports import FOREIGN, FRONT_DOOR, HOSTILE, quoted, random_problem
from program import ProgramTest


class DrawTest(ProgramTest):
    def svg(self, text, *options):
        return ElementTree.fromstring(self.run_docalc("graph", "draw", "-", *options, stdin=text).stdout)

    def boxes(self, text):
        """Each label's centre, width and height."""
        found = {}
        for rect, label in self.svg(text).iterfind("*[@class='node']"):
            x, y, width, height = (float(rect.get(key)) for key in ("x", "y", "width", "height"))
            found["".join(label.itertext())] = (x + width / 2, y + height / 2, width, height)
        return found

    def test_positions_keep_their_proportions(self):
        boxes = self.boxes('dag { A [pos="-1,0"] B [pos="1,0"] C [pos="0,-3"] A -> B -> C }')
        (ax, ay, *_), (bx, by, *_), (cx, cy, *_) = (boxes[name] for name in "ABC")
        self.assertEqual(ay, by)
        self.assertAlmostEqual(cx, (ax + bx) / 2, delta=0.2)
        self.assertAlmostEqual((ay - cy) / (bx - ax), 1.5, delta=0.01)

    def test_some_positions_are_kept_and_the_rest_found(self):
        boxes = self.boxes('dag { A [pos="0,0"] B [pos="0,1"] A -> C -> B  C -> D }')
        self.assertAlmostEqual(boxes["A"][0], boxes["B"][0], delta=0.2)
        self.assertLess(boxes["A"][1], boxes["B"][1])
        self.assertEqual(len({box[:2] for box in boxes.values()}), 4)

    def test_nodes_do_not_overlap(self):
        same_place = 'dag { A [pos="1,1"] B [pos="1,1"] C [pos="1,1"] A -> B -> C }'
        for text in [same_place, *(random_problem(seed, 20) for seed in range(5))]:
            for a, b in itertools.combinations(self.boxes(text).values(), 2):
                self.assertTrue(abs(a[0] - b[0]) > (a[2] + b[2]) / 2 or abs(a[1] - b[1]) > a[3], text)

    def test_each_kind_of_edge_has_its_heads(self):
        for text, heads, dashed in [
            ("dag { A -> B }", 1, False),
            ("dag { A <-> B }", 2, True),
            ("pdag { A -- B }", 0, False),
        ]:
            ((path, *arrowheads),) = self.svg(text).iterfind("*[@class='edge']")
            self.assertEqual((len(arrowheads), "stroke-dasharray" in path.attrib), (heads, dashed))

    def test_the_order_of_the_lines_does_not_matter(self):
        draw = [
            self.run_docalc("graph", "draw", "-", stdin=text).stdout
            for text in (FRONT_DOOR, "dag { Y <-> X  M -> Y  X -> M }")
        ]
        self.assertEqual(draw[0], draw[1])

    def test_names_and_labels_stay_text(self):
        names = HOSTILE + FOREIGN
        text = f'dag {{ {" -> ".join(map(quoted, names))}  A [label="<b>"] }}'
        self.assertEqual(set(self.boxes(text)), {*names, "<b>"})
        if shutil.which("dot"):
            dot = self.run_docalc("graph", "draw", "-", "--format", "dot", stdin=text).stdout
            drawn = ElementTree.fromstring(subprocess.check_output(["dot", "-Tsvg"], input=dot.encode()))
            self.assertEqual({label.text for label in drawn.iterfind(".//{*}text")}, {*names, "<b>"})

    def test_odd_positions_give_finite_numbers(self):
        for far in ("1e300", "1e-300", "0"):
            text = f'dag {{ A [pos="0,0"] B [pos="{far},0"] C [pos="0,1"] A -> B [pos="{far},5"] A <-> B  B -> C }}'
            for form in ("svg", "tikz"):
                drawn = self.run_docalc("graph", "draw", "-", "--format", form, stdin=text).stdout
                self.assertEqual(re.findall(r"\bnan\b|\binf\b|\d{6}\.", drawn), [])

    def test_too_large_a_graph_is_refused_and_the_file_left_alone(self):
        chain = "dag { " + " -> ".join(f"V{i}" for i in range(501)) + " }"
        self.write("old.svg", "old")
        done = self.run_docalc("graph", "draw", "-", "-o", "old.svg", stdin=chain, code=2)
        self.assertIn("at most 500 nodes", done.stderr)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old"])
        self.assertIn("V500", self.run_docalc("graph", "draw", "-", "--format", "dot", stdin=chain).stdout)


if __name__ == "__main__":
    unittest.main()
