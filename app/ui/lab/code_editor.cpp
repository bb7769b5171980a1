#include "ui/lab/code_editor.h"

#include "ui/lab/cuda_lexer.h"

#include <QAction>
#include <QKeyEvent>
#include <Qsci/qscicommandset.h>

#include <algorithm>

namespace
{

enum Margin { MarkColumn, NumberColumn };
constexpr int markSize = 14;

} // namespace

CodeEditor::CodeEditor() : m_lexer(new CudaLexer(this))
{
    setAccessibleName("Kernel source");
    setUtf8(true);
    setLexer(m_lexer);
    setTabWidth(4);
    setIndentationsUseTabs(false);
    setAutoIndent(true);
    setBackspaceUnindents(true);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setExtraAscent(1);
    setExtraDescent(1);
    setWrapMode(WrapWord);
    setWrapIndentMode(WrapIndentIndented);
    setAutoCompletionSource(AcsAPIs);
    setAutoCompletionThreshold(3);

    setMarginType(NumberColumn, NumberMargin);
    setMarginMarkerMask(NumberColumn, 0);
    setMarginType(MarkColumn, SymbolMargin);
    setMarginMarkerMask(MarkColumn, 1 << ErrorMark | 1 << WarningMark);
    setMarginWidth(MarkColumn, markSize + 6);
    SendScintilla(SCI_SETMARGINLEFT, 0, 8);
    for (const Mark mark : {ErrorMark, WarningMark})
        indicatorDefine(SquiggleIndicator, mark);

    standardCommands()->find(QsciCommand::LineCut)->setKey(0); // Ctrl+L is the window's
    standardCommands()
        ->find(QsciCommand::Redo)
        ->setAlternateKey(int{Qt::CTRL} | int{Qt::SHIFT} | int{Qt::Key_Z});
    auto *complete = new QAction(this);
    complete->setShortcut({"Ctrl+Space"});
    complete->setShortcutContext(Qt::WidgetShortcut);
    addAction(complete);
    connect(complete, &QAction::triggered, this, &QsciScintilla::autoCompleteFromAll);
    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fitLineNumbers);
    setColours();
}

Badge CodeEditor::badgeOf(Mark mark)
{
    return mark == ErrorMark ? Badge::of(GA_WRONG) : Badge::caution;
}

void CodeEditor::setSource(const QString &source)
{
    setEolMode(source.contains("\r\n") ? EolWindows : EolUnix);
    setText(source);
    SendScintilla(SCI_EMPTYUNDOBUFFER);
    markDiagnostics(nullptr);
    fitLineNumbers();
}

void CodeEditor::markDiagnostics(const ga_program *program)
{
    markerDeleteAll();
    for (const Mark mark : {ErrorMark, WarningMark}) {
        SendScintilla(SCI_SETINDICATORCURRENT, mark);
        SendScintilla(SCI_INDICATORCLEARRANGE, 0, length());
    }
    for (size_t i = 0; program && i < program->diagnostic_count; i++) {
        const ga_diagnostic &found = *program->diagnostics[i];
        if (found.line < 1)
            continue;
        const Mark mark = found.is_error ? ErrorMark : WarningMark;
        const int line = std::min(found.line, lines()) - 1;
        if (mark == ErrorMark)
            markerDelete(line, WarningMark);
        if (markersAtLine(line) == 0)
            markerAdd(line, mark);
        const long start = positionOf(found.line, found.column);
        const long end = found.column > 0 ? SendScintilla(SCI_WORDENDPOSITION, start, 1)
                                          : SendScintilla(SCI_GETLINEENDPOSITION, line);
        SendScintilla(SCI_SETINDICATORCURRENT, mark);
        SendScintilla(SCI_INDICATORFILLRANGE, start, std::max(end - start, 1L));
    }
}

void CodeEditor::goTo(int line, int column)
{
    SendScintilla(SCI_GOTOPOS, positionOf(line, column));
    setFocus();
}

// Scintilla counts bytes, as a diagnostic does.
long CodeEditor::positionOf(int line, int column) const
{
    const int index = std::clamp(line, 1, lines()) - 1;
    if (column < 1)
        return SendScintilla(SCI_GETLINEINDENTPOSITION, index);
    return std::min(SendScintilla(SCI_POSITIONFROMLINE, index) + column - 1,
                    SendScintilla(SCI_GETLINEENDPOSITION, index));
}

bool CodeEditor::event(QEvent *event)
{
    // Esc closes a list of completions, and otherwise is the window's Stop.
    if (event->type() == QEvent::ShortcutOverride && !isListActive() &&
        static_cast<QKeyEvent *>(event)->key() == Qt::Key_Escape)
        return false;
    const bool isHandled = QsciScintilla::event(event);
    if (event->type() == QEvent::PaletteChange)
        setColours();
    return isHandled;
}

void CodeEditor::setColours()
{
    const QColor paper = palette().base().color();
    const QColor ink = palette().text().color();
    const QColor accent = theme::accent(palette());
    m_lexer->setColours(palette());
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, paper);
    setMarginsFont(theme::fixedFont(0.9));
    setMarginsBackgroundColor(paper);
    setMarginsForegroundColor(theme::blend(paper, ink, 0.45));
    setCaretForegroundColor(ink);
    setCaretLineBackgroundColor(theme::blend(paper, ink, 0.045));
    setSelectionBackgroundColor(theme::blend(paper, accent, 0.3));
    resetSelectionForegroundColor();
    setMatchedBraceBackgroundColor(theme::blend(paper, accent, 0.25));
    setMatchedBraceForegroundColor(ink);
    setUnmatchedBraceBackgroundColor(paper);
    setUnmatchedBraceForegroundColor(theme::colour(theme::Tone::Bad, palette()));
    for (const int style : {STYLE_BRACELIGHT, STYLE_BRACEBAD}) {
        SendScintilla(SCI_STYLESETFONT, style, qUtf8Printable(m_lexer->defaultFont(0).family()));
        SendScintilla(SCI_STYLESETSIZEFRACTIONAL, style,
                      SendScintilla(SCI_STYLEGETSIZEFRACTIONAL, 0));
    }
    for (const Mark mark : {ErrorMark, WarningMark}) {
        const Badge badge = badgeOf(mark);
        markerDefine(badge.pixmap(markSize, *this), mark);
        setIndicatorForegroundColor(theme::colour(badge.tone, palette()), mark);
    }
    fitLineNumbers();
}

void CodeEditor::fitLineNumbers()
{
    setMarginWidth(NumberColumn, QString::number(std::max(lines(), 10) * 10));
}
