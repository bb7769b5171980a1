#include "ui/common/matlab_lexer.h"

#include "ui/common/text.h"

#include <Qsci/qsciabstractapis.h>

namespace
{

class MatlabWords : public QsciAbstractAPIs
{
public:
    MatlabWords(QsciLexer *lexer, std::function<QStringList()> variables)
        : QsciAbstractAPIs(lexer), m_variables(std::move(variables))
    {
    }

    // Enter takes a completion, so none is offered for a word that is whole, nor in prose.
    void updateAutoCompletionList(const QStringList &context, QStringList &list) override
    {
        const QString start = context.isEmpty() ? QString() : context.last();
        QsciScintilla *editor = lexer()->editor();
        const long caret = editor->SendScintilla(QsciScintilla::SCI_GETCURRENTPOS);
        editor->recolor(); // what was just typed has no style yet
        const long style = editor->SendScintilla(QsciScintilla::SCI_GETSTYLEAT, caret - 1);
        const QStringList names = text::completions(start, m_variables());
        if (!start.isEmpty() && style == QsciLexerMatlab::Identifier && !names.contains(start))
            list << names;
    }

    QStringList callTips(const QStringList & /*context*/, int /*commas*/,
                         QsciScintilla::CallTipsStyle /*style*/, QList<int> & /*shifts*/) override
    {
        return {};
    }

private:
    std::function<QStringList()> m_variables;
};

} // namespace

MatlabLexer::MatlabLexer(std::function<QStringList()> variables)
{
    new MatlabWords(this, std::move(variables)); // which registers itself
}

void MatlabLexer::colour(QsciLexer &lexer, const CodeEditor::Inks &inks)
{
    lexer.setColor(inks.comment, Comment);
    lexer.setColor(inks.keyword, Keyword);
    lexer.setColor(inks.number, Number);
    lexer.setColor(inks.text, SingleQuotedString);
    lexer.setColor(inks.text, DoubleQuotedString);
}
