#pragma once

#include "gpuarith.h"
#include "ui/session/run.h"

#include <QDialog>

class BlockField;
class Label;
class LaunchView;
class QComboBox;

// The launches of the built-in naive kernels for an expression. It needs no GPU.
class NaiveDialog : public QDialog
{
public:
    NaiveDialog(RunRequest request, std::vector<NamedMatrix> inputs, QWidget *parent);
    NaiveDialog(const Run &run, QWidget *parent); // starts with the block that the run had

    static const ga_run_record *naiveSide(const Run &run); // null if no naive kernel ran

private:
    void layOut();
    void plan();
    void showStep();

    RunRequest m_request;
    std::vector<NamedMatrix> m_inputs;
    QString m_caveat;
    std::shared_ptr<ga_naive_steps> m_steps;
    QComboBox *m_step;
    BlockField *m_block;
    LaunchView *m_view;
    Label *m_remark;
};
