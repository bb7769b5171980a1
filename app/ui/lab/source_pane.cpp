#include "ui/lab/source_pane.h"

#include "ui/common/text.h"
#include "ui/lab/cuda_lexer.h"
#include "ui/session/lessons.h"

#include <QLineEdit>

#include <algorithm>

namespace
{

constexpr int placeRole = Qt::UserRole; // a diagnostic's column and line
constexpr int mostDiagnosticRows = 4;

qint64 countOf(const ga_program &program, bool areErrors)
{
    return std::count_if(program.diagnostics, program.diagnostics + program.diagnostic_count,
                         [=](const ga_diagnostic *found) { return found->is_error == areErrors; });
}

CodeEditor::Mark markOf(const ga_diagnostic &found)
{
    return found.is_error ? CodeEditor::ErrorMark : CodeEditor::WarningMark;
}

QString summaryOf(const ga_program &program)
{
    const qint64 warnings = countOf(program, false);
    return text::dotted({program.is_compiled
                             ? QString("Compiled for sm_%1").arg(program.architecture)
                             : text::count(countOf(program, true), "error"),
                         warnings > 0 ? text::count(warnings, "warning") : QString()});
}

} // namespace

SourcePane::SourcePane(KernelLab &lab)
    : m_lab(lab), m_notice(Label::make()->named("notice")), m_fileName(new Label),
      m_state(new Label), m_lesson(noteCard(m_notice)),
      m_editor(new CodeEditor("Kernel source", new CudaLexer, CudaLexer::colour))
{
    m_diagnostics->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_diagnostics->setWordWrap(true);
    m_diagnostics->setResizeMode(QListView::Adjust);
    m_diagnostics->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);

    setLayout(vbox({makeHeader(), {m_editor, 1}, m_diagnostics, m_lesson}, 6));
    setFocusProxy(m_editor);

    connect(m_editor, &CodeEditor::textChanged, this, [this] {
        m_lab.edit([this](RunRequest &request) { request.kernel->source = m_editor->text(); });
    });
    const auto goTo = [this](const QListWidgetItem *item) {
        if (const QPoint place = item->data(placeRole).toPoint(); place.y() > 0)
            m_editor->goTo(place.y(), place.x());
    };
    connect(m_diagnostics, &QListWidget::itemClicked, this, goTo);
    connect(m_diagnostics, &QListWidget::itemActivated, this, goTo);
    connect(m_function, qOverload<int>(&QComboBox::activated), this, &SourcePane::chooseFunction);
    connect(m_function->lineEdit(), &QLineEdit::textEdited, this, &SourcePane::chooseFunction);
    connect(&lab, &KernelLab::replaced, this, &SourcePane::showKernel);
    connect(&lab, &KernelLab::updated, this, &SourcePane::showState);
    connect(&lab.compiler(), &KernelCompiler::finished, this, &SourcePane::showProgram);
    showKernel();
    showState();
}

QLayout *SourcePane::makeHeader()
{
    m_fileName->named("kernelFile")->bold()->elide();
    m_fileName->setMinimumHeight(m_function->sizeHint().height());
    m_state->named("compilerState");
    m_function->setToolTip("The kernel to launch. Give a template its arguments, as in tiled<32>");
    m_function->setEditable(true);
    m_function->setCompleter(nullptr);
    m_function->setInsertPolicy(QComboBox::NoInsert);
    m_function->lineEdit()->setPlaceholderText("Choose a kernel");
    m_function->setFixedWidth(210);
    return hbox({{m_fileName, 1}, m_state, m_function}, 10);
}

void SourcePane::showKernel()
{
    if (!m_lab.request())
        return;
    const QSignalBlocker blocker(m_editor);
    m_editor->setSource(m_lab.kernel().source);
    m_function->clear();
    m_function->hide();
    showProgram();
}

void SourcePane::showState()
{
    if (!m_lab.request())
        return;
    const Kernel &kernel = m_lab.kernel();
    const ga_lesson *lesson = lessonOf(kernel);
    m_notice->setText(lesson ? lesson->description : "");
    m_lesson->setVisible(!m_notice->text().isEmpty());
    m_fileName->setText(text::dotted({lesson ? lesson->title : "", kernel.fileName}) +
                        (m_lab.isEdited() ? " *" : ""));
    m_fileName->setToolTip(kernel.path.isEmpty() ? QString() : text::toolTip(kernel.path));

    const KernelCompiler &compiler = m_lab.compiler();
    const ga_program *program = compiler.isPending() ? nullptr : compiler.program();
    m_state->setInk(program && !program->is_compiled ? Label::Error : Label::Faint);
    m_state->setText(compiler.isPending() ? "Compiling…"
                     : program            ? summaryOf(*program)
                                          : "Not compiled");
}

void SourcePane::showProgram()
{
    const ga_program *program = m_lab.compiler().program();
    m_editor->clearMarks();
    for (size_t i = 0; program && i < program->diagnostic_count; i++) {
        if (const ga_diagnostic &found = *program->diagnostics[i]; found.line > 0)
            m_editor->mark(markOf(found), found.line, found.column);
    }
    if (program && program->is_compiled)
        offerFunctions(*program);
    else if (!m_lab.kernel().function.isEmpty()) // its arguments may be the error
        offerFunctions({});
    listDiagnostics();
}

void SourcePane::offerFunctions(const ga_program &program)
{
    QStringList names;
    for (size_t i = 0; i < program.function_count; i++)
        names << program.functions[i]->name;
    const QString wanted = m_lab.kernel().function;
    m_function->setVisible(names.size() > 1 || !wanted.isEmpty() ||
                           (!names.isEmpty() && !program.chosen));
    if (m_function->hasFocus() && m_function->count() == names.size()) // it is being typed into
        return;
    m_function->clear();
    for (int i = 0; i < names.size(); i++)
        m_function->addItem(names.count(names[i]) > 1 ? program.functions[i]->signature : names[i]);
    m_function->view()->setMinimumWidth(m_function->view()->sizeHintForColumn(0) + 12);
    m_function->setCurrentIndex(m_function->findText(wanted));
    m_function->setEditText(wanted);
}

void SourcePane::chooseFunction()
{
    m_lab.edit([this](RunRequest &request) {
        request.kernel->function = m_function->currentText().trimmed();
    });
}

void SourcePane::listDiagnostics()
{
    m_diagnostics->clear();
    const auto add = [this](Badge badge, const QString &message, QPoint place = {}) {
        auto *item = new QListWidgetItem(badge.pixmap(14, *this), message, m_diagnostics);
        item->setData(placeRole, place);
    };
    const ga_program *program = m_lab.compiler().program();
    for (size_t i = 0; program && i < program->diagnostic_count; i++) {
        const ga_diagnostic &found = *program->diagnostics[i];
        add(CodeEditor::badgeOf(markOf(found)),
            (found.line > 0 ? QString("Line %1: ").arg(found.line) : "") + found.message,
            {found.column, found.line});
    }
    if (program && program->remark[0])
        add(Badge::information, program->remark);

    int height = 0;
    for (int row = 0; row < m_diagnostics->count(); row++)
        height += m_diagnostics->visualItemRect(m_diagnostics->item(row)).height();
    const int most = mostDiagnosticRows * (fontMetrics().height() + 2);
    m_diagnostics->setFixedHeight(std::min(height, most) + 2 * m_diagnostics->frameWidth() + 2);
    m_diagnostics->setVisible(m_diagnostics->count() > 0);
}
