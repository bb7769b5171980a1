#pragma once

#include "ui/common/parts.h"
#include "ui/lab/kernel_lab.h"

#include <QListWidget>

class CodeEditor;

// A kernel's source, with what its lesson has to say above it and what the compiler says below.
class SourcePane : public QWidget
{
public:
    explicit SourcePane(KernelLab &lab);

private:
    QLayout *makeHeader();
    void showKernel();
    void showState();
    void showProgram();
    void offerFunctions(const ga_program &program);
    void showFunction();
    void markLines();
    void listDiagnostics();
    void chooseFunction();

    KernelLab &m_lab;
    Label *m_notice, *m_fileName, *m_state;
    Card *m_lesson;
    QComboBox *m_function = described(new QComboBox, "Function");
    CodeEditor *m_editor;
    QListWidget *m_diagnostics = described(new QListWidget, "Compiler's messages");
    bool m_revealsChosen = false; // once it is compiled
};
