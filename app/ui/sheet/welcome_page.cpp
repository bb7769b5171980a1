#include "ui/sheet/welcome_page.h"

#include "ui/common/actions.h"
#include "ui/common/parts.h"
#include "ui/common/recent_files.h"
#include "ui/common/text.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QFileOpenEvent>

namespace
{

constexpr int exampleColumns = 2;
constexpr int contentWidth = 820;

// A button large enough for an example's title and description.
class ExampleButton : public QPushButton
{
public:
    explicit ExampleButton(QAction *example)
    {
        auto *title = new Label(example->text());
        title->setFont(theme::font(1, true));
        title->elide();
        auto *description = new Label(example->toolTip(), Label::Faint);
        description->setWordWrap(true);
        description->setAlignment(Qt::AlignTop);
        auto *layout = new QVBoxLayout(this);
        layout->setContentsMargins(14, 10, 14, 10);
        layout->setSpacing(3);
        layout->addWidget(title);
        layout->addWidget(description, 1);

        setAccessibleName(example->text());
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Minimum);
        setEnabled(example->isEnabled());
        connect(example, &QAction::changed, this, [=] { setEnabled(example->isEnabled()); });
        connect(this, &QPushButton::clicked, example, &QAction::trigger);
    }

    QSize sizeHint() const override { return layout()->minimumSize(); }
};

class RecentRow : public QWidget
{
public:
    RecentRow()
    {
        (new QHBoxLayout(this))->setContentsMargins(0, 8, 0, 0);
        // Queued, as a click on one of the buttons can change the list.
        connect(RecentFilesNotifier::instance(), &RecentFilesNotifier::changed, this,
                &RecentRow::fill, Qt::QueuedConnection);
        fill();
    }

private:
    void fill()
    {
        constexpr int mostButtons = 4;
        constexpr int widestName = 150;
        const QStringList paths = recentFiles().mid(0, mostButtons);
        deleteWidgets(layout());
        layout()->setAlignment(Qt::AlignLeft);
        if (!paths.isEmpty())
            layout()->addWidget(new Label("Recent ", Label::Faint));
        for (const QString &path : paths) {
            const QString name = QFileInfo(path).fileName();
            auto *button = new QPushButton(
                fontMetrics().elidedText(name, Qt::ElideMiddle, widestName).replace('&', "&&"));
            button->setAccessibleName(name);
            button->setToolTip(text::toolTip(path));
            connect(button, &QPushButton::clicked, this, [this, path] {
                QCoreApplication::postEvent(window(), new QFileOpenEvent(path));
            });
            layout()->addWidget(button);
        }
    }
};

QLayout *starters(const Actions &actions)
{
    QPushButton *open = buttonFor(actions.open, "Open CSV, NumPy or MATLAB files…");
    open->setProperty("primary", true);
    auto *row = new QHBoxLayout;
    row->addWidget(open);
    row->addWidget(buttonFor(actions.paste, "Paste"));
    row->addWidget(buttonFor(actions.create, "Type a matrix…"));
    row->addSpacing(4);
    row->addWidget(new Label("or drop files here", Label::Faint));
    row->addStretch();
    return row;
}

QLayout *examples(const Actions &actions)
{
    auto *grid = new QGridLayout;
    grid->setSpacing(10);
    const QList<QAction *> all = actions.examples->actions();
    for (int i = 0; i < all.size(); i++)
        grid->addWidget(new ExampleButton(all[i]), i / exampleColumns, i % exampleColumns);
    return grid;
}

} // namespace

WelcomePage::WelcomePage(const Actions &actions)
{
    auto *title = new Label("Is the GPU's answer right, and is it worth it?");
    title->setFont(theme::font(1.9, true));
    title->setWordWrap(true);
    auto *subtitle = new Label("Run an expression on your own matrices, on two devices, and see "
                               "both results with a verdict and timings.",
                               Label::Faint);
    subtitle->setFont(theme::font(1.1));
    subtitle->setWordWrap(true);

    auto *content = new QWidget;
    content->setMaximumWidth(contentWidth);
    auto *column = new QVBoxLayout(content);
    column->setSpacing(8);
    column->addStretch(2);
    column->addWidget(title);
    column->addWidget(subtitle);
    column->addSpacing(8);
    column->addLayout(starters(actions));
    column->addWidget(new RecentRow);
    column->addSpacing(8);
    column->addWidget(new Label("Or start from an example", Label::Faint));
    column->addLayout(examples(actions));
    column->addStretch(3);

    auto *layout = new QHBoxLayout(this);
    layout->addWidget(content);
}
