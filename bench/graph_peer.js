// Times dagitty as graph.cpp times docalc, and prints each figure as soon as it has it.
const fs = require("fs");
const { GraphParser, GraphAnalyzer } = require("dagitty");

function time(work) {
  const seconds = () => (({ user, system }) => (user + system) / 1e6)(process.cpuUsage());
  const mean = () => {
    const start = seconds();
    let runs = 0;
    for (; runs === 0 || seconds() - start < 0.3; ++runs) work();
    return (seconds() - start) / runs;
  };
  const first = mean();
  fs.writeSync(1, `${first < 1 ? mean() : first}\n`); // The first round warms the compiler up.
}

const text = fs.readFileSync(process.argv[2], "utf8");
let graph;
time(() => (graph = GraphParser.parseDot(text)));
const claims = JSON.parse(fs.readFileSync(process.argv[3])).map((sets) => sets.map((set) => graph.getVertex(set)));
let verdicts;
time(() => (verdicts = claims.map(([a, b, given]) => (GraphAnalyzer.dConnected(graph, a, b, given) ? 0 : 1))));
fs.writeSync(1, `${verdicts.join("")}\n`);
time(() => GraphAnalyzer.listMsasTotalEffect(graph, [], [], 1));
