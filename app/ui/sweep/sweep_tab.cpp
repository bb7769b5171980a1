#include "ui/sweep/sweep_tab.h"

#include "ui/common/dialogs.h"
#include "ui/common/pickers.h"
#include "ui/common/text.h"
#include "ui/session/command_bar.h"
#include "ui/session/request.h"
#include "ui/sweep/sweep_chart.h"
#include "ui/sweep/sweep_controls.h"

#include <QAction>
#include <QClipboard>
#include <QComboBox>
#include <QFileInfo>
#include <QGuiApplication>
#include <QPointer>
#include <QRegularExpression>

namespace
{

constexpr int mostRemarks = 4;

// The chart marks them all; many lines would only squeeze it.
QString firstRemarks(const QString &remarks)
{
    const QStringList lines = remarks.split('\n');
    if (lines.size() <= mostRemarks)
        return remarks;
    return lines.mid(0, mostRemarks - 1).join('\n') +
           QString("\nThe saved figures have %1 more.").arg(lines.size() - mostRemarks + 1);
}

// Enough to tell it from the others: "A * B · 16 to 4096 · CPU, GPU".
QString titleOf(const ga_sweep &sweep)
{
    constexpr int longest = 32;
    QString what =
        ga_text_is_script(sweep.expression) ? "Script" : QString(sweep.expression).simplified();
    if (what.size() > longest)
        what = what.left(longest - 1) + "…";
    const QString who = sweep.series_count == 2
                            ? QString(sweep.series[0]->label) + ", " + sweep.series[1]->label
                            : text::count(static_cast<qint64>(sweep.curve_count), "curve");
    return text::dotted(
        {what, QString("%1 to %2").arg(sweep.sizes[0]).arg(sweep.sizes[sweep.size_count - 1]),
         who});
}

using Listener = std::function<void(const ga_sweep &)>;

bool isScalar(const NamedMatrix &entry)
{
    return entry.matrix.rows() == 1 && entry.matrix.cols() == 1;
}

// The matrices that a script names and does not make.
std::vector<NamedMatrix> readBy(const RunRequest &request, const std::vector<NamedMatrix> &matrices)
{
    const QStringList own = request.asScript().parameters();
    std::vector<NamedMatrix> read;
    for (const NamedMatrix &entry : inputsFor(request, matrices)) {
        if (!own.contains(entry.name) &&
            request.expression.contains(QRegularExpression("\\b" + entry.name + "\\b")))
            read.push_back(entry);
    }
    return read;
}

// A script that has a size of its own takes its inputs as they are. Any other has only its numbers
// fixed, and gets random matrices as an expression does.
void fixInputs(const SweepRequest &request, Request &asked, std::vector<ga_input> &inputs,
               std::vector<const char *> &texts)
{
    for (const NamedMatrix *entry : asked.offered()) {
        if (entry->name == request.sizeName || (request.sizeName.isEmpty() && !isScalar(*entry)))
            continue;
        const Source &source = *entry->source;
        inputs.push_back({asked.keep(entry->name), entry->matrix.get()});
        texts.push_back(asked.keep(source.isInFile() ? source.path : source.expression));
    }
}

ga_status performSweep(const Call &call, const SweepRequest &request,
                       const std::vector<NamedMatrix> &matrices, Listener listener, Sweep &sweep)
{
    Request asked(request.run, matrices);
    std::vector<const char *> devices;
    devices.reserve(request.devices.size());
    for (const QString &device : request.devices)
        devices.push_back(asked.keepBytes(device.toUtf8()));

    ga_sweep_spec &spec = *asked->sweep;
    spec.expression = asked->job->expression;
    std::vector<ga_input> inputs;
    std::vector<const char *> texts;
    if (request.run.isScript())
        fixInputs(request, asked, inputs, texts);
    spec.inputs = inputs.data();
    spec.input_texts = texts.data();
    spec.input_count = inputs.size();
    spec.size_name = asked.keep(request.sizeName);
    spec.outputs = asked->job->outputs;
    spec.is_script = request.run.isScript();
    if (request.run.asScript().isInFile())
        spec.script_path = asked.keep(request.run.scriptPath);
    spec.from = request.from;
    spec.to = request.to;
    spec.steps = request.steps;
    spec.devices = devices.data();
    spec.device_count = devices.size();
    spec.dtypes = request.dtypes.data();
    spec.dtype_count = request.dtypes.size();
    spec.like = asked->job->inputs;
    spec.like_count = asked->job->input_count;
    spec.seed = request.run.seed;
    spec.block_x = request.run.block.width();
    spec.block_y = request.run.block.height();
    spec.memory = request.run.memory;
    spec.limit_ms = request.limitMs;
    const auto tell = [](void *user, const ga_sweep *soFar) {
        (*static_cast<Listener *>(user))(*soFar);
    };
    return ga_sweep_run(call.session, &spec, call.observer, tell, &listener,
                        into(sweep, ga_sweep_free), call.error);
}

} // namespace

SweepTab::SweepTab(Workbench &bench, CommandBar &commandBar)
    : m_bench(bench), m_commandBar(commandBar),
      m_start(new QAction(icon(Glyph::Run), "Time the expression at growing sizes", this)),
      m_copy(new QAction(icon(Glyph::Paste), "Copy the command that repeats this sweep", this)),
      m_save(new QAction(icon(Glyph::Save), "Save every point as CSV or JSON", this)),
      m_chart(new SweepChart), m_choice(described(new QComboBox, "Sweep to show",
                                                  "The sweeps of this workspace, newest first"))
{
    m_controls = new SweepControls(bench, m_start);
    m_pages->addWidget(makeInvitation());
    m_pages->addWidget(makeResults());
    setLayout(vbox({m_controls, {m_pages, 1}}, 12, pageMargins));

    connect(m_start, &QAction::triggered, this, &SweepTab::start);
    connect(m_copy, &QAction::triggered, this,
            [this] { QGuiApplication::clipboard()->setText(state()->command); });
    connect(m_save, &QAction::triggered, this, [this] {
        askWhereToSave(window(), "Save figures", "sweep", {"CSV (*.csv)", "JSON (*.json)"},
                       [this](const QString &path) { saveFigures(path); });
    });
    connect(m_choice, indexChanged, this, &SweepTab::showChosen);
    connect(&bench, &Workbench::replaced, this, &SweepTab::offerSweeps);
    connect(&bench, &Workbench::sweepKept, this, &SweepTab::offerSweeps);
    connect(&bench.engine(), &Engine::busyChanged, this, &SweepTab::enableActions);
    connect(&bench, &Workbench::devicesFound, this, &SweepTab::enableActions);
    connect(&commandBar, &CommandBar::requestChanged, this, [this] {
        if (isVisible())
            offerSizeNames();
    });
    enableActions();
}

QWidget *SweepTab::makeInvitation()
{
    QBoxLayout *suggestions = hbox({spring()}, 8);
    for (const char *expression :
         {"A * B", "A + B", "A \\ rand(n,1)", "fft2(A)", "fft(rand(n,1))"}) {
        auto *action = new QAction(QString("Sweep %1").arg(expression), this);
        connect(m_start, &QAction::changed, action,
                [this, action] { action->setEnabled(m_start->isEnabled()); });
        connect(action, &QAction::triggered, this, [this, expression] {
            RunRequest request = m_commandBar.request();
            request.expression = expression;
            m_commandBar.setRequest(request);
            start();
        });
        QPushButton *button = buttonFor(action, expression);
        button->setFont(theme::fixedFont());
        suggestions->addWidget(button);
    }
    suggestions->addStretch();
    return invitation(
        "From what size is the GPU worth it?",
        "A sweep times the expression at growing sizes, and finds where the curves cross.\n"
        "In it, n is the size, and every other name becomes a random n×n matrix.\n"
        "In a script, the size takes the place of a number that it sets, as in n = 100.\n"
        "Type an expression above and press Start, or try one of these.",
        {space(6), suggestions});
}

QWidget *SweepTab::makeResults()
{
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_choice->setMinimumWidth(120);
    m_choice->hide();
    QBoxLayout *footer = hbox({{m_remarks, 1},
                               {m_choice, 0, Qt::AlignBottom},
                               {buttonFor(m_copy, "Copy command"), 0, Qt::AlignBottom},
                               {buttonFor(m_save, "Save figures"), 0, Qt::AlignBottom}},
                              6);

    return panel(vbox({m_banner, {m_chart, 1}, footer}, 10));
}

void SweepTab::offerSizeNames()
{
    const RunRequest request = m_commandBar.request();
    QStringList names;
    if (request.isScript()) {
        names = request.asScript().parameters();
        for (const NamedMatrix &entry : readBy(request, m_bench.workspace().entries()))
            names << (isScalar(entry) ? QStringList(entry.name) : QStringList());
    }
    m_controls->offerSizeNames(names);
}

void SweepTab::start()
{
    if (!m_bench.canRun())
        return;
    offerSizeNames();
    const SweepRequest request = m_controls->request(m_commandBar.request());
    if (!m_bench.admits(request.devices))
        return;
    emit started();

    // The engine may outlive this tab, so news is addressed to the engine.
    Engine *engine = &m_bench.engine();
    const QPointer self(this);
    const Listener listener = [self, engine](const ga_sweep &soFar) {
        Sweep copy;
        ga_sweep_copy(&soFar, into(copy, ga_sweep_free), nullptr);
        QMetaObject::invokeMethod(engine, [self, copy] {
            if (self && copy)
                self->showSweep(copy);
        });
    };
    const std::vector<NamedMatrix> &all = m_bench.workspace().entries();
    m_isRunning = true;
    engine->attempt<Sweep>(
        "Sweeping",
        [request, listener, matrices = request.run.isScript() ? readBy(request.run, all) : all](
            const Call &call, Sweep &sweep) {
            return performSweep(call, request, matrices, listener, sweep);
        },
        // A sweep that failed, or was stopped before its first point, gives way to the one before.
        [self, engine](const Sweep &sweep, const ga_error &error) {
            if (error.status != GA_OK && error.status != GA_CANCELLED)
                emit engine->failed(error.status, error.message);
            if (!self)
                return;
            self->m_isRunning = false;
            if (sweep)
                self->m_bench.keep(sweep);
            else
                self->showChosen();
        });
}

void SweepTab::saveFigures(const QString &path)
{
    m_bench.engine().perform(
        "Saving " + QFileInfo(path).fileName(),
        [sweep = m_shown, path](const Call &call) {
            return ga_sweep_write(QFile::encodeName(path).constData(), sweep.get(), call.error);
        },
        [bench = &m_bench, path] { emit bench->saved(path); });
}

void SweepTab::offerSweeps()
{
    const QSignalBlocker blocker(m_choice);
    m_choice->clear();
    for (const Sweep &sweep : m_bench.sweeps())
        m_choice->addItem(titleOf(*sweep));
    showChosen();
}

void SweepTab::showChosen()
{
    showSweep(m_choice->count() > 0 ? m_bench.sweeps()[m_choice->currentIndex()] : nullptr);
}

void SweepTab::showSweep(Sweep sweep)
{
    m_shown = std::move(sweep);
    const ga_sweep *now = state();
    m_pages->setCurrentIndex(now ? 1 : 0);
    enableActions();
    if (!now)
        return;

    m_banner->present({now->is_stopped ? Glyph::Stop
                       : m_isRunning   ? Glyph::Run
                                       : Glyph::Clock,
                       theme::Tone::Neutral},
                      now->headline, !now->detail[0] ? now->subject : now->detail);
    m_chart->present(m_shown);
    m_remarks->setText(!now->remarks[0]
                           ? "Medians, with a band between the quartiles. A sweep does not check "
                             "results; Run does."
                           : firstRemarks(now->remarks));
}

void SweepTab::enableActions()
{
    m_start->setEnabled(m_bench.canRun());
    m_save->setEnabled(m_shown && !m_isRunning);
    m_choice->setVisible(m_choice->count() > 1 && !m_isRunning);
}
