#pragma once

#include "ui/common/parts.h"
#include "ui/common/pickers.h"
#include "ui/import/import_controls.h"
#include "ui/import/importer.h"
#include "ui/import/preview_table.h"

#include <QDialog>
#include <QLineEdit>

class ImportSummary;
class QCheckBox;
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
    QWidget *m_body = new QWidget;
    ImportControls *m_controls = new ImportControls;
    TypePicker *m_type = new TypePicker("As in the file");
    QComboBox *m_pageAxis = described(new QComboBox, "Pages");
    QFormLayout *m_fields = new QFormLayout;
    Label *m_noChoice = placeholder({});
    QLineEdit *m_name = described(new QLineEdit, "Name");
    Label *m_nameRefusal = Label::make({}, Label::Error)->wrap();
    QStackedWidget *m_pages = new QStackedWidget;
    PreviewTable *m_table = new PreviewTable;
    VariableList *m_variables;
    QCheckBox *m_forAll;
    ProgressBar *m_progress;
    Label *m_activity = Label::make({}, Label::Faint)->elide();
    QPushButton *m_skip, *m_load;
};
