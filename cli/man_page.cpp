#include <fmt/format.h>

#include "reference.hpp"

namespace docalc::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char byte : text)
    escaped += byte == '\\' ? "\\e" : byte == '-' ? "\\-" : byte == '\'' ? "\\(aq" : std::string(1, byte);
  return escaped;
}

void describe(const Command& command, const std::string& path, std::string& page) {
  for (const Command& subcommand : command.subcommands)
    describe(subcommand, path + ' ' + subcommand.name, page);
  if (!command.run) return;
  page += fmt::format(".SS {}\n{}.\n", roff(path), roff(command.summary));
  CommonArguments unused;
  for (const Option& option : all_options(command, unused)) {
    const std::string value =
        option.choices.empty() ? option.value_name : fmt::format("{}", fmt::join(option.choices, "|"));
    page +=
        fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(option.names), roff(value), roff(option.help));
  }
  for (const std::string& example : command.examples)
    page += fmt::format(".PP\n.EX\n{}\n.EE\n", roff(example));
}

}  // namespace

std::string man_page(const Command& program) {
  std::string page = fmt::format(R"(.TH DOCALC 1
.SH NAME
docalc \- {}
.SH SYNOPSIS
.B docalc
.I COMMAND
.RI [ OPTIONS ]
.I FILE
.SH DESCRIPTION
A file holds a causal graph in dagitty's syntax and questions about it; \- is standard input.
.PP
.EX
dag {{ Smoking \-> Tar \-> Cancer  Smoking <\-> Cancer }}
query P(Cancer | do(Smoking))
.EE
.SH COMMANDS
)",
                                 roff(program.summary));
  describe(program, program.name, page);
  return page + R"(.SH EXIT STATUS
0 if answered; 1 if a proof is flawed or unfinished; 2 for bad input; 3 if undecided.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If it is not empty, text is not coloured unless \-\-color asks for it.
.SH SEE ALSO
The manual in share/doc/docalc/docs, under the prefix that docalc is installed in.
)";
}

}  // namespace docalc::cli
