#include "ui/sheet/figure_page.h"

#include "ui/common/page_picker.h"
#include "ui/common/pickers.h"

FigurePage::FigurePage(Engine &painter, PagePicker &pagePicker)
    : m_pagePicker(pagePicker), m_figure(described(new MatrixFigure(painter), "Figure")),
      m_part(makePartPicker()),
      m_log(makeButton({}, "Log scale", "Show magnitudes on a logarithmic scale")),
      m_photo(makePhotoButton()), m_firstColumn(described(numberBox(1), "First column"))
{
    m_log->setCheckable(true);
    m_firstColumn->setPrefix("From column ");
    m_cell->setMinimumHeight(m_log->sizeHint().height());
    setLayout(vbox(
        {hbox({{m_cell, 1}, spring(), m_firstColumn, m_part, m_log, m_photo}, 8), {m_figure, 1}},
        8));
    connect(m_part, indexChanged, this, &FigurePage::refresh);
    connect(m_firstColumn, numberChanged, this, &FigurePage::refresh);
    connect(m_log, &QPushButton::toggled, this, &FigurePage::refresh);
    connect(m_photo, &QPushButton::clicked, this, &FigurePage::refresh);
    connect(&pagePicker, &PagePicker::turned, this, &FigurePage::refresh);
    connect(m_figure, &MatrixFigure::pointedAt, m_cell, &QLabel::setText);
}

void FigurePage::present(const NamedMatrix *entry, MatrixFigure::Form form)
{
    if (entry && entry->matrix.get() != m_matrix.get()) {
        m_photo->setChecked(ga_looks_like_photo(entry->matrix.get()));
        suitPhotoButton(m_photo, entry->matrix.get());
    }
    m_name = entry ? entry->name : QString();
    m_matrix = entry ? entry->matrix : Matrix();
    m_form = form;
    const qint64 starts =
        entry && m_matrix.pageRows() > 1 ? m_matrix.cols() - MatrixFigure::mostLines + 1 : 1;
    const QSignalBlocker blocker(m_firstColumn);
    m_firstColumn->setMaximum(
        static_cast<int>(std::clamp<qint64>(starts, 1, std::numeric_limits<int>::max())));
    const bool isPicture = form == MatrixFigure::Form::AsPicture;
    m_firstColumn->setVisible(!isPicture && starts > 1);
    m_log->setVisible(isPicture);
    m_photo->setVisible(isPicture && entry && ga_can_be_photo(m_matrix.get()));
    m_part->setVisible(entry && ga_dtype_is_complex(m_matrix.dtype()));
    m_cell->setVisible(isPicture);
    m_cell->setText("Scroll to zoom, drag to move");
    refresh();
}

void FigurePage::refresh()
{
    const MatrixFigure::View view{m_form, m_pagePicker.page(), m_photo->isChecked(),
                                  m_firstColumn->value() - 1};
    m_log->setDisabled(m_photo->isChecked());
    if (m_matrix)
        m_pagePicker.setDisabled(view.showsAllPages(m_matrix));
    m_figure->present(m_name, m_matrix, view,
                      {static_cast<ga_part>(m_part->currentData().toInt()), m_log->isChecked()});
}
