#pragma once

#include "ui/common/code_editor.h"

#include <Qsci/qscilexercpp.h>

// C++ with CUDA's qualifiers, built-ins and types, which it colours and offers for completion.
class CudaLexer : public QsciLexerCPP
{
public:
    CudaLexer();

    static void colour(QsciLexer &lexer, const CodeEditor::Inks &inks);

    const char *keywords(int set) const override;
    void refreshProperties() override;

private:
    QByteArray m_keywords;
};
