#pragma once

#include "ui/common/grid_model.h"
#include "ui/common/marked_text.h"
#include "ui/session/pictures.h"

// A result, with the digits marked that differ from the other result's, or a distance, tinted
// unless 0.
class PictureModel : public GridModel
{
public:
    using GridModel::GridModel;

    void show(const Picture &picture, const Matrix &otherResult);
    MarkedText markedText(Cell cell) const;
    int linesPerCell() const;

    const Matrix *matrix() const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    QString cellText(Cell cell) const override;

    Picture m_picture;
    Matrix m_otherResult;
};
