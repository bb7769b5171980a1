#include "ui/shell/sidebar.h"

#include "ui/common/actions.h"
#include "ui/common/input.h"
#include "ui/common/parts.h"
#include "ui/common/roles.h"
#include "ui/sheet/edit_actions.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QListView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace
{

constexpr int iconSize = 16;
constexpr int narrowest = 170;
constexpr QMargins textMargins(40, 5, 12, 5);

// An icon beside a title and a line of detail.
class EntryDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex & /*index*/) const override
    {
        return QSize(0, 2 * option.fontMetrics.height() + 4).grownBy(textMargins);
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override
    {
        painter->save();
        paintBackground(*painter, option);
        const QRectF square(option.rect.left() + 15, option.rect.center().y() + 1 - iconSize / 2.0,
                            iconSize, iconSize);
        if (const QVariant verdict = index.data(VerdictRole); verdict.isValid())
            Badge::of(static_cast<ga_verdict>(verdict.toInt()))
                .paint(*painter, square, option.palette);
        else if (const QVariant isChecking = index.data(CheckingRole); isChecking.isValid())
            Badge::ofUnjudged(isChecking.toBool()).paint(*painter, square, option.palette);
        else
            paintGlyph(*painter, index.data(PhotoRole).toBool() ? Glyph::Picture : Glyph::Table,
                       square, theme::faintText(option.palette));

        const QRect area = option.rect - textMargins;
        const auto paintLine = [&](const QString &line, const QFont &font, const QColor &colour,
                                   int align) {
            painter->setFont(font);
            painter->setPen(colour);
            painter->drawText(
                area, align, painter->fontMetrics().elidedText(line, Qt::ElideRight, area.width()));
        };
        const QString value = index.data(ValueRole).toString();
        paintLine(index.data().toString() + (value.isEmpty() ? "" : " = " + value),
                  theme::fixedFont(1.05), option.palette.text().color(), Qt::AlignTop);
        paintLine(index.data(DetailRole).toString(), theme::font(0.9),
                  theme::faintText(option.palette), Qt::AlignBottom);
        painter->restore();
    }

    void updateEditorGeometry(QWidget *editor, const QStyleOptionViewItem &option,
                              const QModelIndex & /*index*/) const override
    {
        editor->setGeometry(option.rect - textMargins);
    }

private:
    static void paintBackground(QPainter &painter, const QStyleOptionViewItem &option)
    {
        const QColor window = option.palette.window().color();
        const QColor accent = theme::accent(option.palette);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(option.state & QStyle::State_HasFocus ? QPen(accent) : QPen(Qt::NoPen));
        if (option.state & QStyle::State_Selected)
            painter.setBrush(theme::blend(window, accent, 0.18));
        else if (option.state & QStyle::State_MouseOver)
            painter.setBrush(theme::blend(window, option.palette.text().color(), 0.06));
        painter.drawRoundedRect(QRectF(option.rect).adjusted(6.5, 1.5, -6.5, -1.5), 6, 6);
    }
};

// Refuses a name beside its editor, which stays open.
class NameDelegate : public EntryDelegate
{
public:
    NameDelegate(Workbench &bench, QObject *parent) : EntryDelegate(parent), m_bench(bench) {}

protected:
    bool eventFilter(QObject *editor, QEvent *event) override
    {
        const bool enters =
            event->type() == QEvent::KeyPress && isEnter(static_cast<QKeyEvent *>(event)->key());
        return (enters && refuses(static_cast<QLineEdit *>(editor))) ||
               EntryDelegate::eventFilter(editor, event);
    }

private:
    bool refuses(QLineEdit *field) const
    {
        const QString name = field->text().trimmed();
        const QString reason = m_bench.workspace().nameRefusal(name);
        if (reason.isEmpty() || name == m_bench.currentMatrix()->name)
            return false;
        auto *hint = new HintCard(field->window());
        connect(field, &QLineEdit::textChanged, hint, &QObject::deleteLater);
        connect(field, &QObject::destroyed, hint, &QObject::deleteLater);
        hint->showBeside({field->mapTo(field->window(), QPoint()), field->size()}, reason,
                         theme::Tone::Bad);
        return true;
    }

    Workbench &m_bench;
};

class EntryList : public QListView
{
public:
    EntryList(const QString &name, const QString &whenEmpty, QItemSelectionModel &selection)
        : m_whenEmpty(whenEmpty)
    {
        setAccessibleName(name);
        setModel(selection.model());
        setSelectionModel(&selection);
        setItemDelegate(new EntryDelegate(this));
        setFrameShape(NoFrame);
        setUniformItemSizes(true);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        verticalScrollBar()->setProperty("onWindow", true);
        viewport()->setAutoFillBackground(false);
        viewport()->setAttribute(Qt::WA_Hover);
    }

protected:
    void paintEvent(QPaintEvent *event) override
    {
        QListView::paintEvent(event);
        if (model()->rowCount() > 0)
            return;
        QPainter painter(viewport());
        painter.setPen(theme::faintText(palette()));
        painter.drawText(viewport()->rect().adjusted(15, 6, -15, 0), Qt::TextWordWrap, m_whenEmpty);
    }

private:
    QString m_whenEmpty;
};

QWidget *titled(QListView *list)
{
    Label *title = Label::make(list->accessibleName())->bold();
    title->setContentsMargins(15, 10, 0, 6);
    return panel(vbox({title, list}, 0));
}

} // namespace

Sidebar::Sidebar(Workbench &bench, const Actions &actions) : QSplitter(Qt::Vertical)
{
    auto *matrices =
        new EntryList("Matrices", "Open a file, or make a new matrix.", bench.matrixSelection());
    auto *runs = new EntryList("History", "Each run is kept here.", bench.runSelection());
    matrices->setItemDelegate(new NameDelegate(bench, matrices));
    setMinimumWidth(narrowest);
    addWidget(titled(matrices));
    addWidget(titled(runs));
    setChildrenCollapsible(false);

    matrices->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(matrices, &QWidget::customContextMenuRequested, this, [matrices](const QPoint &at) {
        matrices->window()
            ->findChild<QMenu *>(EditActions::matrixMenuName)
            ->popup(matrices->viewport()->mapToGlobal(at));
    });
    runs->addActions(actions.history->actions());
    runs->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(actions.rename, &QAction::triggered, matrices,
            [matrices] { matrices->edit(matrices->currentIndex()); });
    connect(matrices, &QListView::clicked, this, &Sidebar::matrixPicked);
    connect(matrices, &QListView::activated, this, &Sidebar::matrixPicked);
    connect(runs, &QListView::clicked, actions.reopen, &QAction::trigger);
    connect(runs, &QListView::activated, actions.reopen, &QAction::trigger);
}
