#pragma once

#include "ui/session/matrix_figure.h"
#include "ui/session/named_matrix.h"

class PagePicker;

// The Matrix tab's picture or plot, under the controls that it needs.
class FigurePage : public QWidget
{
public:
    FigurePage(Engine &painter, PagePicker &pagePicker);

    void present(const NamedMatrix *entry, MatrixFigure::Form form); // null lets go of the matrix

private:
    void refresh();

    PagePicker &m_pagePicker;
    QString m_name;
    Matrix m_matrix;
    MatrixFigure::Form m_form = MatrixFigure::Form::AsPicture;
    MatrixFigure *m_figure;
    Label *m_cell = Label::make({}, Label::Faint)->elide();
    QComboBox *m_part;
    QPushButton *m_log;
    QPushButton *m_photo;
    QSpinBox *m_firstColumn;
};
