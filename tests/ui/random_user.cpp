#include "random_user.h"

#include "ui/persistence/workspace_files.h"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>

#include <iostream>

namespace
{

constexpr int quickExamples = 3;
constexpr qint64 quickBytes = 1 << 20;
constexpr int timeoutMs = 10000;

void say(const QString &move)
{
    std::cerr << qUtf8Printable(move) << '\n';
}

QString nameOf(const QWidget *widget)
{
    return QString("%1 '%2%3'")
        .arg(widget->metaObject()->className(), widget->accessibleName(), widget->windowTitle());
}

QStringList writeFiles()
{
    const std::pair<const char *, const char *> files[] = {
        {"plain.csv", "1,2\n3,4\n"},
        {"labels.csv", "# remark\n,x,y\na,1,2\nb,,4+2i\n"},
        {"bad.csv", "1,2\n3,oops\n5\n"},
        {"one.txt", "7"},
        {"empty.csv", ""},
        {"blank.csv", "\n\n"},
        {"cut.npy", "\x93NUMPY"},
        {"sparse.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 5\n"},
        {"cut.gpuarith", "PK"},
        {"add.cu", "__global__ void add(double *C, const double *A, int n) { C[0] = A[0]; }\n"}};
    QStringList names{"saved.gpuarith", "saved.npy", "saved.mat"}; // which may come to be
    for (const auto &[name, content] : files) {
        QFile file(name);
        if (!file.open(QIODevice::WriteOnly) || file.write(content) < 0)
            qFatal("Cannot write %s.", name);
        names << name;
    }
    return names;
}

const QStringList &words()
{
    static const QStringList all{"A",        "B",      "ans",    "A+1",       "A*A'",
                                 "B=A(1,:)", "inv(A)", "fft(A)", "[1 2;3 4]", "rand(n)",
                                 "int32(A)", "0/0",    "1e308",  "2i",        "-1",
                                 "0",        "3",      "x y",    "(",         "1,2"};
    return all;
}

void collectActions(const QList<QAction *> &actions, QList<QAction *> &found)
{
    for (QAction *action : actions) {
        if (!action->isEnabled() || !action->isVisible() || action->isSeparator())
            continue;
        if (QMenu *menu = action->menu()) {
            emit menu->aboutToShow();
            collectActions(menu->actions(), found);
        } else {
            found << action;
        }
    }
}

QWidget *foremost()
{
    QWidget *popup = QApplication::activePopupWidget();
    return popup ? popup : QApplication::activeModalWidget();
}

} // namespace

const QStringList &RandomUser::keys()
{
    static const QStringList all =
        QString(
            "Ctrl+C Ctrl+X Ctrl+V Ctrl+A Ctrl+Z Ctrl+Y Ctrl+D Ctrl+G Ctrl+R Ctrl+S Ctrl+Shift+V "
            "Ctrl++ Ctrl+- Del Backspace Ins Return Return Esc Tab Tab Shift+Tab Space F2 F5 Up "
            "Down Left Right Shift+Down Shift+Right Ctrl+Down Ctrl+Shift+End Home End PgUp "
            "PgDown Ctrl+Home Ctrl+Space Shift+Space Ctrl+Return Menu + - 0 A")
            .split(' ');
    return all;
}

RandomUser::RandomUser(unsigned seed) : m_random(seed), m_files(writeFiles())
{
    // A context menu has an event loop of its own, inside the click that opened it.
    QObject::connect(&m_inMenu, &QTimer::timeout,
                     [this, level = QThread::currentThread()->loopLevel()] {
                         QWidget *menu = QApplication::activePopupWidget();
                         if (menu && QThread::currentThread()->loopLevel() > level)
                             use(menu);
                     });
    m_inMenu.start(1);
    openWindow();
}

void RandomUser::openWindow()
{
    m_ui.reset();
    m_ui = std::make_unique<Driver>();
    m_ui->window.files().startRecovery();
    // What the machine's speed decides would make a seed's moves differ from run to run.
    m_ui->bench.setVerdictWait(INT_MAX);
    for (QAction *example : m_ui->window.commands().examples->actions().mid(quickExamples))
        example->setVisible(false);
    Engine *engine = &m_ui->bench.engine();
    QObject::connect(engine, &Engine::progressed, engine, [engine](const QString &stage) {
        if (stage.startsWith("Sweep") || stage.startsWith("Checking the set-up"))
            engine->stop();
    });
}

bool RandomUser::move()
{
    if (!m_ui->window.isVisible())
        openWindow();
    Engine &engine = m_ui->bench.engine();
    if (!QTest::qWaitFor([&engine] { return engine.isIdle(); }, timeoutMs))
        engine.stop();
    if (!m_ui->waitUntilIdle())
        return false;
    Workspace &workspace = m_ui->bench.workspace();
    for (int row = workspace.rowCount(); row-- > 0;) {
        if (workspace.entries()[row].matrix.bytes() > quickBytes) // a lesson's
            workspace.remove(workspace.index(row));
    }
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    QWidget *surface = chooseSurface();
    if (surface->windowType() != Qt::Popup)
        surface->activateWindow();
    QCoreApplication::processEvents();
    if (answerDelicate(surface))
        return true;
    if (surface == &m_ui->window && below(4) == 0)
        pickAction();
    else if (surface != &m_ui->window && below(12) == 0)
        surface->close();
    else
        use(surface);
    return true;
}

QWidget *RandomUser::chooseSurface()
{
    if (QWidget *only = foremost())
        return only;
    QList<QWidget *> open{&m_ui->window};
    for (QDialog *dialog : m_ui->window.findChildren<QDialog *>()) {
        if (dialog->isVisible())
            open << dialog << dialog;
    }
    return oneOf(open);
}

// Random input to these could delete any file, or run any command.
bool RandomUser::answerDelicate(QWidget *surface)
{
    if (surface->windowTitle().contains("remote device")) {
        surface->close();
        return true;
    }
    auto *dialog = qobject_cast<QFileDialog *>(surface);
    if (!dialog)
        return false;
    const bool saves = dialog->acceptMode() == QFileDialog::AcceptSave;
    const QString name = saves ? "saved." + dialog->defaultSuffix() : oneOf(m_files);
    if (below(6) == 0 || !(saves || QFile::exists(name))) {
        dialog->reject();
        return true;
    }
    say("choose " + name);
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    auto *field = dialog->findChild<QLineEdit *>("fileNameEdit");
    field->setText(QDir::current().absoluteFilePath(name));
    static_cast<QDialog *>(dialog)->accept();
    return true;
}

void RandomUser::use(QWidget *surface)
{
    const int kind = below(10);
    if (kind < 5) {
        point(surface);
    } else if (kind < 9 || surface->windowType() == Qt::Popup) {
        press(surface, oneOf(keys()));
    } else {
        bool goesOn = press(surface, "Ctrl+A");
        for (const QChar letter : oneOf(words()))
            goesOn = goesOn && press(surface, letter == ' ' ? QString("Space") : letter);
        if (goesOn)
            press(surface, "Return");
    }
}

// A menu first, so that a long one does not crowd out the others.
void RandomUser::pickAction()
{
    const Actions &commands = m_ui->window.commands();
    QList<QAction *> found;
    if (below(4) == 0) // these give the others something to work on
        collectActions(
            {commands.open, commands.create, commands.run, commands.examples->menuAction()}, found);
    else
        collectActions({oneOf(m_ui->window.menuBar()->actions())}, found);
    if (found.isEmpty())
        return;
    QAction *action = oneOf(found);
    say("pick " + (action->text().contains('/') ? "a path" : action->text()));
    action->trigger();
}

// Through the QWindow, so that focus, modality and pop-ups work as they do for a person.
void RandomUser::point(QWidget *surface)
{
    QList<QWidget *> targets{surface};
    for (QWidget *widget : surface->findChildren<QWidget *>()) {
        if (widget->window() == surface && !widget->visibleRegion().isEmpty() &&
            !widget->inherits("QLabel") && !widget->layout())
            targets << widget;
    }
    const QWidget *target = oneOf(targets);
    const auto place = [&] {
        const int reach = below(2) == 0 ? INT_MAX : 90; // a view's items are in its corner
        const int x = below(std::clamp(target->width(), 1, reach));
        return target->mapTo(surface, QPoint(x, below(std::clamp(target->height(), 1, reach))));
    };
    const QPoint from = place();
    enum { Drag, Double, Context, Wheel, Extend, Kinds = 10 };
    const int kind = below(Kinds);
    const QPoint to = kind == Drag ? place() : from;
    say(QString("point %1 at %2,%3 in %4")
            .arg(kind)
            .arg(from.x())
            .arg(from.y())
            .arg(nameOf(target)));

    const QPointer<QWindow> window = surface->windowHandle();
    if (kind == Wheel) {
        QWheelEvent turn(from, surface->mapToGlobal(from), {}, {0, below(2) == 0 ? 120 : -120},
                         Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(window, &turn);
        return;
    }
    const Qt::MouseButton button = kind == Context ? Qt::RightButton : Qt::LeftButton;
    const Qt::KeyboardModifiers held = kind == Extend ? Qt::ShiftModifier : Qt::NoModifier;
    for (int click = 0; click < (kind == Double ? 2 : 1) && window && window->isVisible();
         click++) {
        QTest::mousePress(window, button, held, from);
        if (window && to != from)
            QTest::mouseMove(window, to);
        QTest::mouseRelease(window ? window.data() : m_ui->window.windowHandle(), button, held, to);
    }
    QTest::lastMouseTimestamp += 2 * QApplication::doubleClickInterval();
}

// False if another window has come to the front, for which further keys were not meant.
bool RandomUser::press(QWidget *surface, const QString &keys)
{
    say("press " + keys + " in " + nameOf(surface));
#if QT_VERSION < QT_VERSION_CHECK(6, 0, 0)
    const int code = QKeySequence(keys)[0];
#else
    const int code = QKeySequence(keys)[0].toCombined();
#endif
    const auto key = static_cast<Qt::Key>(code & ~Qt::KeyboardModifierMask);
    const QPointer<QWindow> window = surface->windowHandle();
    const QWidget *before = foremost();
    if (keys.size() == 1)
        QTest::keyPress(window, keys[0].toLatin1());
    else
        QTest::keyPress(window, key, Qt::KeyboardModifiers(QFlag(code & ~key)));
    if (window) // without the modifiers, whose release might find the window deleted
        QTest::keyRelease(window, key);
    return window && window->isVisible() && foremost() == before;
}
