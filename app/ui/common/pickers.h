#pragma once

#include "gpuarith.h"

#include <QComboBox>
#include <QPushButton>

#include <vector>

std::vector<ga_dtype> allTypes();
std::vector<ga_dtype> numberTypes(); // those that can be computed in

QComboBox *makePartPicker(); // each item's data is a ga_part

// Every variant of every device. A choice is what the library takes: "cuda:0", "cpu@naive".
class DevicePicker : public QComboBox
{
public:
    explicit DevicePicker(const QString &name);

    // Keeps the choice, or takes `fallback` if there was none.
    void offer(const ga_device_list &list, const QString &fallback);
    QString choice() const { return currentData().toString(); }
    // One that is not on offer is added, so that the run says what is wrong with it.
    void choose(const QString &choice);

    // As wide as the choice, not as the longest on offer, which leaves the expression more room.
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }
    void showPopup() override;
};

class TypePicker : public QComboBox
{
public:
    explicit TypePicker(const QString &automatic = {},
                        const std::vector<ga_dtype> &types =
                            numberTypes()); // the text of GA_DTYPE_AUTO, if on offer

    ga_dtype choice() const { return static_cast<ga_dtype>(currentData().toInt()); }
    void choose(ga_dtype dtype) { setCurrentIndex(findData(static_cast<int>(dtype))); }
};

// Turns a heat map into a photo: "RGB" for three pages, and "Grey" for one.
QPushButton *makePhotoButton();
void suitPhotoButton(QPushButton *button, const ga_matrix *matrix);
