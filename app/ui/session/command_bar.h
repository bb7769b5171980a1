#pragma once

#include "ui/session/workbench.h"

#include <QWidget>

struct Actions;
class DevicePicker;
class CommandField;
class Label;
class OptionsPopup;
class TypePicker;

// The strip along the top, in which a run is put together. It checks the expression on every key
// press and keeps the Run action enabled only while the run can start.
class CommandBar : public QWidget
{
    Q_OBJECT

public:
    CommandBar(Workbench &bench, const Actions &actions);

    RunRequest request() const;  // of the expression or, while its field is empty, of the script
    RunRequest settings() const; // the same, but always with the field's text
    void setRequest(const RunRequest &request);
    void focusExpression();
    void turnToScript(); // empties the field; the Up arrow brings its text back
    void insertOperation(const QString &pattern);
    // While it is on, the expression is checked as a sweep's, and Enter starts a sweep.
    void setSweeping(bool isSweeping);

signals:
    void requestChanged();
    void scriptPasted(const QString &text);

private:
    void layOut(const Actions &actions);
    void offerDevices();
    void showExample(const RunRequest &example);
    void leaveExample();
    bool takesScript() const;
    void check();
    void checkExpression();

    Workbench &m_bench;
    QAction *m_run;
    bool m_isSweeping = false;
    CommandField *m_expression;
    Label *m_hint;
    Label *m_optionsSummary;
    TypePicker *m_type;
    std::array<DevicePicker *, 2> m_devices;
    OptionsPopup *m_options;
    // While an example is shown: its settings, and the user's from before it.
    struct Loan {
        RunRequest example, own;
    };
    std::optional<Loan> m_loan;
};
