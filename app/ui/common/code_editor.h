#pragma once

#include "ui/common/icons.h"

#include <Qsci/qsciscintilla.h>

#include <functional>

// An editor of source code in the palette's colours. Lines and columns count from 1.
class CodeEditor : public QsciScintilla
{
public:
    enum Mark { ErrorMark, WarningMark }; // the numbers of their markers and indicators

    // What every language is coloured with.
    struct Inks {
        QColor comment, keyword, builtIn, number, text;
    };
    using Colouring = std::function<void(QsciLexer &, const Inks &)>;

    CodeEditor(const QString &name, QsciLexer *lexer, Colouring colouring); // takes the lexer over

    static Badge badgeOf(Mark mark);
    void setSource(const QString &source); // which leaves nothing to undo
    void clearMarks();
    // `column` and `length` are in bytes. Column 0 marks the line, and length 0 a word.
    void mark(Mark mark, int line, int column, int length = 0);
    void explain(int line, const QString &sentence); // below the line, until the marks are cleared
    void goTo(int line, int column);
    void reveal(int line); // scrolls there if it is out of sight, and leaves the caret

protected:
    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    bool isCompletionTypedOut() const;
    void setColours();
    void fitLineNumbers();
    long positionOf(int line, int column) const;

    Colouring m_colouring;
};
