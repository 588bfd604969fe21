#pragma once

#include <memory>
#include <optional>

#include <docalc/render/document.hpp>
#include <docalc/render/math/typeset.hpp>

/// The back ends of the document model.
namespace docalc {

std::unique_ptr<Page> text_page(const Style& style, const Sink& sink);
std::unique_ptr<Page> latex_page(const Style& style, const Sink& sink);
/// For GitHub, Quarto and Pandoc.
std::unique_ptr<Page> markdown_page(const Style& style, const Sink& sink);
/// One file, with no scripts, that loads nothing.
std::unique_ptr<Page> html_page(std::string_view title, const Style& style, const Sink& sink);

/// What LaTeX, Markdown and HTML share. Strings are code in the page's language, unless they are called
/// plain.
class TypesetPage : public Page {
 public:
  /// What stands before and after something.
  struct Tags {
    std::string_view open;
    std::string_view close;

    std::string around(std::string_view code) const { return std::string(open).append(code).append(close); }
  };
  struct Language {
    const Markup& markup;
    std::string (*escaped)(std::string_view plain);
    Tags strong;
    Tags list;
    Tags item;
  };

  /// `formula_width` is the ems that a line of a formula can count on.
  TypesetPage(const Language& language, double formula_width, const Style& style, const Sink& sink)
      : Page(style, sink), language_(language), formula_width_(formula_width) {}

  bool is_typeset() const final { return true; }
  void item(const Phrase& words) final;
  void facts(std::span<const Fact> facts) override;
  void formula(const Phrase& formula, std::string_view lead) final;
  void choice(const Phrase& head, std::span<const Expression> options, std::string_view lead) final;
  void derivation(std::span<const Equalities> chains, std::size_t last_number, const Scene* scene) final;
  void finish() override { end_list(); }

 protected:
  /// A row of an amsmath alignment.
  struct Row {
    std::string code;
    std::size_t number = 0;  ///< That of the step whose formula ends here; otherwise zero.
    bool is_reason = false;  ///< One that stands under its formula.
    /// The separation whose statement ends here, and how many rows above belong with it.
    const Separation* separation = nullptr;
    std::size_t rows_above = 0;
  };

  /// Mathematics inside a sentence.
  virtual std::string in_line(const Formula& formula) const = 0;
  virtual void display(const Formula& formula) = 0;
  virtual void display(const Equalities& chain, const Scene* scene) = 0;
  /// A row of a reason in an alignment, from its words and its mathematics. Either may be empty.
  virtual std::string reason(const std::string& words, const std::string& math) const;
  virtual std::string stressed(std::string_view code, Ink /*ink*/) const {
    return language_.strong.around(code);
  }
  virtual void put(std::string_view code) { sink()(code); }
  /// Puts the code after the end of any list.
  virtual void block(std::string_view code);

  double formula_width() const { return formula_width_; }
  const Typesetter& setter();
  Box set(const Phrase& phrase, bool with_inks = true);
  std::string code(const Phrase& phrase) { return set(phrase).code; }

  /// Rows that fit the width in ems.
  static std::vector<Row> rows_of(const Formula& formula, double width);
  /// They are aligned at their = signs. Reasons get a column of their own if that is allowed and all fit
  /// there.
  std::vector<Row> rows_of(const Equalities& chain, double width, bool allow_beside);

 private:
  void end_list();
  void add_reason_under(std::vector<Row>& rows, const Box& words, const Ground& ground, double width);

  Language language_;
  double formula_width_;
  std::optional<Typesetter> setter_;
  bool in_list_ = false;
};

}  // namespace docalc
