#pragma once

#include "ui/common/parts.h"
#include "ui/session/run.h"

#include <QTimer>

class CodeEditor;
class CommandBar;
class LineMargin;
class Workbench;

// The open script in an editor, with its faults in place and a run's figures in the margin.
class ScriptPane : public QWidget
{
public:
    ScriptPane(Workbench &bench, CommandBar &commandBar);

    CodeEditor &editor() const { return *m_editor; }
    void present(const Run *run);            // which may be null
    void showFailure(const ga_error &error); // of a run of this very text, until that is edited

protected:
    void resizeEvent(QResizeEvent * /*event*/) override { m_pause.start(); } // rewraps an error

private:
    void showScript();
    void followEdit();
    void check();
    void showFault(const ga_error &error);
    void indentAfter(int character);
    void toggleComment();

    Workbench &m_bench;
    CommandBar &m_commandBar;
    CodeEditor *m_editor;
    LineMargin *m_margin;
    Label *m_name = Label::make()->named("scriptName")->bold();
    Label *m_state = Label::make()->named("scriptState")->elide();
    QTimer m_pause; // in the typing, after which the text is checked
    std::optional<ga_error> m_failure;
    bool m_isShowing = false; // so the editor's changes are not the user's
};
