#pragma once

#include "ui/common/code_editor.h"

#include <Qsci/qscilexermatlab.h>

// MATLAB, with the language's functions and the names that `variables` gives on offer for
// completion.
class MatlabLexer : public QsciLexerMatlab
{
public:
    explicit MatlabLexer(std::function<QStringList()> variables);

    static void colour(QsciLexer &lexer, const CodeEditor::Inks &inks);
};
