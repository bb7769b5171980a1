#pragma once

#include "ui/import/importer.h"

#include <QDialog>

class ImportControls;
class ImportSummary;
class Label;
class PreviewTable;
class QCheckBox;
class QLineEdit;
class QProgressBar;
class QStackedWidget;
class TypePicker;
class VariableList;

// Shows the importer's current file. It is not modal, so a run can be watched and stopped.
class ImportDialog : public QDialog
{
    Q_OBJECT

public:
    ImportDialog(Workbench &bench, Importer &importer, QWidget *window);

    void accept() override;

private:
    QWidget *makeForm();
    QLayout *makeFooter();
    void connectControls();
    void showFile();
    void showPreview();
    void offerRemedies();
    void updateButtons();
    void choose();
    void toggleColumn(qint64 column);

    Workbench &m_bench;
    Importer &m_importer;
    std::shared_ptr<ga_preview> m_shown;
    ImportSummary *m_summary;
    QWidget *m_body;
    ImportControls *m_controls;
    TypePicker *m_type;
    QLineEdit *m_name;
    Label *m_nameRefusal;
    QStackedWidget *m_pages;
    PreviewTable *m_table;
    VariableList *m_variables;
    QCheckBox *m_forAll;
    QProgressBar *m_progress;
    Label *m_activity;
    QPushButton *m_skip, *m_load;
};
