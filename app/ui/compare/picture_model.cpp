#include "ui/compare/picture_model.h"

#include <QColor>

void PictureModel::show(const Picture &picture, const Matrix &otherResult)
{
    reset([&] {
        m_picture = picture;
        m_otherResult = otherResult;
    });
}

const Matrix *PictureModel::matrix() const
{
    return m_picture.matrix ? &m_picture.matrix : nullptr;
}

MarkedText PictureModel::markedText(Cell cell) const
{
    if (!m_picture.other)
        return markedDigits(m_picture.matrix.at(cell), m_otherResult.at(cell),
                            m_picture.matrix.dtype());
    MarkedText plain;
    plain.append(m_picture.text(cell));
    return plain;
}

int PictureModel::linesPerCell() const
{
    return matrix() && ga_dtype_is_complex(matrix()->dtype()) ? 2 : 1;
}

QString PictureModel::cellText(Cell cell) const
{
    return markedText(cell).text;
}

QVariant PictureModel::data(const QModelIndex &index, int role) const
{
    if (role != Qt::BackgroundRole || !index.isValid() || !m_picture.other)
        return GridModel::data(index, role);
    // Translucent, so that they suit any palette.
    constexpr QRgb amberTint = 0x24f5a623;
    constexpr QRgb greyTint = (GA_UNCHECKED_COLOUR & RGB_MASK) | 0x30000000;
    const Cell cell = cellAt(index);
    if (!m_picture.isChecked(cell))
        return QColor::fromRgba(greyTint);
    return m_picture.at(cell) != 0 ? QColor::fromRgba(amberTint) : QVariant();
}
