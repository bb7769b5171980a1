#pragma once

#include "gpuarith.h"
#include "ui/common/icons.h"

#include <Qsci/qsciscintilla.h>

class CudaLexer;

// An editor of CUDA source in the palette's colours.
class CodeEditor : public QsciScintilla
{
public:
    enum Mark { ErrorMark, WarningMark }; // the numbers of their markers and indicators

    CodeEditor();

    static Badge badgeOf(Mark mark);
    void setSource(const QString &source);           // which leaves nothing to undo
    void markDiagnostics(const ga_program *program); // null: none
    void goTo(int line, int column);                 // as in a ga_diagnostic

protected:
    bool event(QEvent *event) override;

private:
    void setColours();
    void fitLineNumbers();
    long positionOf(int line, int column) const;

    CudaLexer *m_lexer;
};
