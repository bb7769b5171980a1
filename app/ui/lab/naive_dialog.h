#pragma once

#include "gpuarith.h"
#include "ui/common/block_field.h"
#include "ui/common/dialogs.h"
#include "ui/common/parts.h"
#include "ui/lab/launch_view.h"
#include "ui/session/run.h"

// The launches of the built-in naive kernels for an expression. It needs no GPU.
class NaiveDialog : public PageDialog
{
public:
    NaiveDialog(RunRequest request, std::vector<NamedMatrix> inputs, QWidget *parent);
    NaiveDialog(const Run &run, QWidget *parent); // starts with the block that the run had

    static const ga_run_record *naiveSide(const Run &run); // null if no naive kernel ran

private:
    void plan();
    void showStep();

    RunRequest m_request;
    std::vector<NamedMatrix> m_inputs;
    QString m_caveat;
    std::shared_ptr<ga_naive_steps> m_steps;
    QComboBox *m_step = described(new QComboBox, "Step");
    BlockField *m_block = new BlockField;
    LaunchView *m_view = new LaunchView;
    Label *m_remark = Label::make({}, Label::Faint)->named("naive remark")->wrap();
};
