#include "ui/common/flat_style.h"

#include "ui/common/icons.h"
#include "ui/common/theme.h"

#include <QPainter>
#include <QStyleOption>
#include <QTime>

#include <cmath>

namespace
{

constexpr int controlHeight = 30;
constexpr int iconGap = 6;
constexpr int textInset = 6;
constexpr double cornerRadius = 5;

bool has(const QStyleOption *option, QStyle::State state)
{
    return (option->state & state) == state;
}

bool isPrimary(const QStyleOption *option, const QWidget *widget)
{
    const auto *button = qstyleoption_cast<const QStyleOptionButton *>(option);
    const bool isDefault = button && button->features.testFlag(QStyleOptionButton::DefaultButton);
    return has(option, QStyle::State_Enabled) &&
           (isDefault || (widget && widget->property("primary").toBool()));
}

// Such a combo box looks like a caption, which the pointer or the focus underlines.
bool isFrameless(const QStyleOption *option)
{
    const auto *box = qstyleoption_cast<const QStyleOptionComboBox *>(option);
    return box && !box->frame;
}

QColor edgeColour(const QStyleOption *option)
{
    return theme::blend(option->palette.window().color(), option->palette.text().color(), 0.22);
}

void drawField(const QStyleOption *option, QPainter *painter)
{
    theme::paintBox(*painter, option->rect, option->palette.base().color(),
                    has(option, QStyle::State_HasFocus) ? theme::accent(option->palette)
                                                        : edgeColour(option),
                    cornerRadius);
}

void drawButton(const QStyleOption *option, QPainter *painter, bool primary)
{
    const QColor ink = option->palette.text().color();
    QColor fill = primary ? theme::accent(option->palette) : option->palette.button().color();
    QColor edge = primary ? fill : edgeColour(option);
    if (has(option, QStyle::State_On)) {
        fill = theme::blend(fill, theme::accent(option->palette), 0.16);
        edge = theme::blend(edge, theme::accent(option->palette), 0.6);
    }
    if (has(option, QStyle::State_Sunken))
        fill = theme::blend(fill, ink, 0.14);
    else if (has(option, QStyle::State_MouseOver | QStyle::State_Enabled))
        fill = theme::blend(fill, ink, 0.06);
    if (has(option, QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange))
        edge = primary ? ink : theme::accent(option->palette);
    theme::paintBox(*painter, option->rect, fill, edge, cornerRadius);
}

void drawCheckBox(const QStyleOption *option, QPainter *painter)
{
    const QColor base = option->palette.base().color();
    const bool isEnabled = has(option, QStyle::State_Enabled);
    const bool isOn = has(option, QStyle::State_On);
    const QColor grey = theme::blend(base, option->palette.text().color(), isEnabled ? 0.55 : 0.3);
    const QColor edge = isEnabled && (isOn || has(option, QStyle::State_HasFocus))
                            ? theme::accent(option->palette)
                            : grey;
    theme::paintBox(*painter, option->rect, isOn ? edge : base, edge, 3);
    if (isOn)
        paintGlyph(*painter, Glyph::Tick, option->rect, option->palette.highlightedText().color());
}

void drawIconLabel(const QStyleOptionButton *button, QPainter *painter, bool primary)
{
    const int textWidth = button->fontMetrics.horizontalAdvance(button->text);
    const int width = button->iconSize.width() + (textWidth > 0 ? iconGap + textWidth : 0);
    const QRect label = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter,
                                            {width, button->iconSize.height()}, button->rect);
    const QIcon::Mode mode = has(button, QStyle::State_Enabled) ? QIcon::Normal : QIcon::Disabled;
    button->icon.paint(painter, {label.topLeft(), button->iconSize}, Qt::AlignCenter,
                       primary ? QIcon::Selected : mode);
    painter->setPen(
        button->palette.color(primary ? QPalette::HighlightedText : QPalette::ButtonText));
    painter->drawText(label, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, button->text);
}

void drawChevron(const QStyleOption *option, QPainter *painter, const QRect &area, Glyph glyph)
{
    QRectF square(0, 0, 12, 12);
    square.moveCenter(QRectF(area).center());
    paintGlyph(*painter, glyph, square, theme::faintText(option->palette));
}

void drawTabMark(const QStyleOption *option, QPainter *painter)
{
    const QRect mark(option->rect.left() + 8, option->rect.bottom() - 2, option->rect.width() - 16,
                     3);
    if (has(option, QStyle::State_Selected))
        painter->fillRect(mark, theme::accent(option->palette));
    else if (has(option, QStyle::State_MouseOver))
        painter->fillRect(mark, edgeColour(option));
}

void drawHeaderSection(const QStyleOption *option, QPainter *painter)
{
    const QRect rect = option->rect;
    const QColor line = theme::line(option->palette);
    painter->fillRect(rect, option->palette.window());
    painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, line);
    painter->fillRect(rect.right(), rect.top(), 1, rect.height(), line);
}

void drawProgress(const QStyleOptionProgressBar *bar, QPainter *painter)
{
    QRectF track(0, 0, bar->rect.width(), 6);
    track.moveCenter(QRectF(bar->rect).center());
    theme::fillRounded(*painter, track, theme::line(bar->palette), 3);
    if (bar->maximum > 0) {
        track.setWidth(track.width() * std::max(bar->progress, 0) / bar->maximum);
    } else { // of unknown length: a piece swings to and fro for as long as the bar is repainted
        const double swing =
            (1 + std::sin(QTime::currentTime().msecsSinceStartOfDay() / 400.0)) / 2;
        track.setWidth(track.width() / 4);
        track.translate(3 * track.width() * swing, 0);
    }
    theme::fillRounded(*painter, track, theme::accent(bar->palette), 3);
}

} // namespace

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption *option,
                              QPainter *painter, const QWidget *widget) const
{
    const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
    if (element == PE_PanelButtonCommand || element == PE_PanelButtonTool) {
        drawButton(option, painter, isPrimary(option, widget));
    } else if (element == PE_PanelLineEdit && frame && frame->lineWidth > 0) {
        drawField(option, painter);
    } else if (element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck) {
        drawCheckBox(option, painter);
    } else if (element == PE_IndicatorArrowDown) {
        drawChevron(option, painter, option->rect.translated(-3, 0), Glyph::Down);
    } else if (element == PE_Frame) {
        painter->setPen(theme::line(option->palette));
        painter->drawRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5));
    } else if (element == PE_PanelMenu || element == PE_PanelTipLabel) {
        painter->fillRect(option->rect, edgeColour(option));
        painter->fillRect(option->rect.adjusted(1, 1, -1, -1), option->palette.base());
    } else if (element == PE_PanelScrollAreaCorner) {
        painter->fillRect(option->rect, option->palette.base());
    } else if (element == PE_FrameFocusRect && widget && widget->inherits("QPushButton")) {
        return; // its edge shows the focus
    } else if (element != PE_FrameStatusBarItem && element != PE_FrameMenu) {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                            const QWidget *widget) const
{
    const auto *button = qstyleoption_cast<const QStyleOptionButton *>(option);
    const auto *bar = qstyleoption_cast<const QStyleOptionProgressBar *>(option);
    const auto *header = qstyleoption_cast<const QStyleOptionHeader *>(option);
    if (element == CE_TabBarTabShape) {
        drawTabMark(option, painter);
    } else if (element == CE_HeaderSection) {
        drawHeaderSection(option, painter);
    } else if (element == CE_HeaderEmptyArea) {
        painter->fillRect(option->rect, option->palette.base());
    } else if (element == CE_Splitter) {
        painter->fillRect(option->rect, theme::line(option->palette));
    } else if (element == CE_ProgressBar && bar) {
        drawProgress(bar, painter);
    } else if (element == CE_HeaderLabel && header) {
        QStyleOptionHeader label = *header;
        label.palette.setColor(QPalette::ButtonText, theme::faintText(header->palette));
        QProxyStyle::drawControl(element, &label, painter, widget);
    } else if (element == CE_PushButtonLabel && button && !button->icon.isNull()) {
        drawIconLabel(button, painter, isPrimary(option, widget));
    } else if (element == CE_PushButtonLabel && button && isPrimary(option, widget)) {
        painter->setPen(button->palette.highlightedText().color());
        painter->drawText(button->rect, Qt::AlignCenter | Qt::TextShowMnemonic, button->text);
    } else {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex *option,
                                   QPainter *painter, const QWidget *widget) const
{
    const auto part = [&](SubControl which) {
        return subControlRect(control, option, which, widget);
    };
    if (control == CC_ComboBox) {
        const QRect underline(0, option->rect.bottom() - 1, option->rect.width() - 6, 2);
        const auto *box = qstyleoption_cast<const QStyleOptionComboBox *>(option);
        if (box && box->editable)
            drawField(option, painter);
        else if (!isFrameless(option))
            drawButton(option, painter, false);
        else if (has(option, State_HasFocus | State_KeyboardFocusChange))
            painter->fillRect(underline, theme::accent(option->palette));
        else if (has(option, State_MouseOver))
            painter->fillRect(underline, edgeColour(option));
        drawChevron(option, painter, part(SC_ComboBoxArrow).translated(-3, 0), Glyph::Down);
    } else if (control == CC_SpinBox) {
        drawField(option, painter);
        if (part(SC_SpinBoxUp).isEmpty())
            return;
        drawChevron(option, painter, part(SC_SpinBoxUp).translated(-2, 2), Glyph::Up);
        drawChevron(option, painter, part(SC_SpinBoxDown).translated(-2, -2), Glyph::Down);
    } else if (control == CC_ScrollBar) {
        const bool isOnWindow = widget && widget->property("onWindow").toBool();
        const QColor base = option->palette.color(isOnWindow ? QPalette::Window : QPalette::Base);
        const bool active = has(option, State_MouseOver) || has(option, State_Sunken);
        const QColor thumb = theme::blend(base, option->palette.text().color(), active ? 0.5 : 0.3);
        painter->fillRect(option->rect, base);
        theme::paintBox(*painter, part(SC_ScrollBarSlider).adjusted(3, 3, -3, -3), thumb, thumb,
                        cornerRadius);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &size,
                                  const QWidget *widget) const
{
    const QSize usual = QProxyStyle::sizeFromContents(type, option, size, widget);
    const int height = std::max(usual.height(), controlHeight);
    switch (type) {
    case CT_PushButton:
        return {size.width() + (size.width() > controlHeight ? 24 : 12), height};
    case CT_ComboBox:
    case CT_SpinBox:
        return {usual.width() + 2 * textInset, height};
    case CT_LineEdit:
        return {usual.width(), height};
    case CT_MenuItem:
        return usual + QSize(0, 4);
    case CT_TabBarTab:
        return {usual.width() + 12, height + 6};
    default:
        return usual;
    }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption *option,
                           const QWidget *widget) const
{
    switch (metric) {
    case PM_MenuPanelWidth:
    case PM_SplitterWidth:
        return 1;
    case PM_HeaderMargin:
        return 4;
    case PM_TabBarTabShiftVertical:
        return 0;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex *option,
                                SubControl part, const QWidget *widget) const
{
    const QRect usual = QProxyStyle::subControlRect(control, option, part, widget);
    const bool isText = (control == CC_ComboBox && part == SC_ComboBoxEditField) ||
                        (control == CC_SpinBox && part == SC_SpinBoxEditField);
    if (isText && isFrameless(option)) // lines up with the labels around it
        return {0, usual.top(), usual.right(), usual.height()};
    const auto *box = qstyleoption_cast<const QStyleOptionSpinBox *>(option);
    const bool isBare = box && box->buttonSymbols == QAbstractSpinBox::NoButtons;
    return isText && !isBare ? usual.adjusted(textInset, 0, 0, 0) : usual;
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                         QStyleHintReturn *returnData) const
{
    if (hint == SH_Table_GridLineColor && option) {
        const QPalette &palette = option->palette;
        return static_cast<int>(
            theme::blend(palette.base().color(), palette.text().color(), 0.1).rgb());
    }
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText)
        return 0;
    return QProxyStyle::styleHint(hint, option, widget, returnData);
}
