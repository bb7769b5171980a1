#include "ui/common/pickers.h"

#include "ui/common/parts.h"

#include "ui/common/text.h"

#include <QAbstractItemView>

#include <algorithm>

std::vector<ga_dtype> allTypes()
{
    std::vector<ga_dtype> types;
    while (const ga_dtype_info *type = ga_dtype_info_at(types.size()))
        types.push_back(type->dtype);
    return types;
}

DevicePicker::DevicePicker(const QString &name)
{
    setAccessibleName(name);
    setToolTip(name + ", and the variant of the code that it runs");

    setMaxVisibleItems(30);
    addItem("Looking…");
    connect(this, &QComboBox::currentTextChanged, this, &QWidget::updateGeometry);
}

QSize DevicePicker::sizeHint() const
{
    constexpr int widest = 260;
    QStyleOptionComboBox option;
    initStyleOption(&option);
    const QSize text = fontMetrics().size(0, currentText()).boundedTo({widest, widest});
    return style()->sizeFromContents(QStyle::CT_ComboBox, &option, text, this);
}

void DevicePicker::showPopup()
{
    view()->setMinimumWidth(view()->sizeHintForColumn(0));
    QComboBox::showPopup();
}

void DevicePicker::offer(const ga_device_list &list, const QString &fallback)
{
    const QString previous = choice();
    const bool wasListed = currentText() != previous;
    const bool severalGpus =
        std::count_if(list.devices, list.devices + list.count, [](const ga_device *device) {
            return device->is_gpu && !device->host[0];
        }) > 1;
    clear();
    for (size_t i = 0; i < list.count; i++) {
        const ga_device &device = *list.devices[i];
        const QString id = device.id;
        QString name = device.is_gpu ? QString(device.name).remove("NVIDIA ") : "CPU";
        if (device.host[0])
            name +=
                " on " + QString(device.host) +
                (id.endsWith("/cuda:0") || !device.is_gpu ? "" : " (" + id.section('/', -1) + ')');
        else if (device.is_gpu && severalGpus)
            name += " (" + id + ')';
        if (i > 0)
            insertSeparator(count());
        for (const QString &variant : QString(device.variants).split(' ', Qt::SkipEmptyParts)) {
            if (variant == "auto")
                addItem(name, id);
            else
                addItem(text::dotted({name, variant}), id + '@' + variant);
        }
    }
    const bool wasRemoved = wasListed && findData(previous) < 0;
    choose(previous.isEmpty() || wasRemoved ? fallback : previous);
}

void DevicePicker::choose(const QString &choice)
{
    if (findData(choice) < 0)
        addItem(choice, choice);
    setCurrentIndex(findData(choice));
}

std::vector<ga_dtype> numberTypes()
{
    std::vector<ga_dtype> types = allTypes();
    types.erase(std::remove(types.begin(), types.end(), GA_LOGICAL), types.end());
    return types;
}

QComboBox *makePartPicker()
{
    auto *picker = new QComboBox;
    picker->setAccessibleName("Part");
    picker->setToolTip("What is shown of a complex cell");
    for (const auto &[name, which] : {std::pair{"Magnitude", GA_PART_MAGNITUDE},
                                      {"Phase", GA_PART_PHASE},
                                      {"Real part", GA_PART_REAL},
                                      {"Imaginary", GA_PART_IMAGINARY}})
        picker->addItem(name, int{which});
    return picker;
}

TypePicker::TypePicker(const QString &automatic, const std::vector<ga_dtype> &types)
{
    setAccessibleName("Type");
    if (!automatic.isEmpty())
        addItem(automatic, static_cast<int>(GA_DTYPE_AUTO));
    for (const ga_dtype dtype : types)
        addItem(ga_dtype_name(dtype), static_cast<int>(dtype));
}

QPushButton *makePhotoButton()
{
    QPushButton *button = makeButton(icon(Glyph::Drop), "RGB", {});
    button->setCheckable(true);
    return button;
}

void suitPhotoButton(QPushButton *button, const ga_matrix *matrix)
{
    const bool hasColours = ga_matrix_pages(matrix) > 1;
    button->setText(hasColours ? "RGB" : "Grey");
    button->setAccessibleName(button->text());
    button->setToolTip(hasColours ? "Show the three pages as red, green and blue"
                                  : "Show the values as shades of grey");
}
