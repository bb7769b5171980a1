#include "ui/persistence/document.h"

#include "ui/common/text.h"
#include "ui/session/lessons.h"

#include <QFileInfo>

#include <algorithm>

namespace
{

bool isAnExamples(const QString &expression)
{
    for (size_t i = 0; const ga_example *example = ga_example_at(i); i++) {
        if (expression == example->expression)
            return true;
    }
    return false;
}

template <typename Entries>
bool areDisposable(const Entries &entries)
{
    return std::all_of(entries.begin(), entries.end(),
                       [](const NamedMatrix &entry) { return entry.disposable; });
}

uint64_t fileStamp(const QString &path)
{
    return ga_file_stamp(QFile::encodeName(path).constData());
}

auto share(uint64_t stamp)
{
    return std::make_shared<std::atomic<uint64_t>>(stamp);
}

} // namespace

Document::Document(Workbench &bench) : m_bench(bench), m_stamp(share(0))
{
    connect(&bench.workspace(), &Workspace::changed, this, &Document::touch);
    connect(&bench.history(), &History::rowsInserted, this, &Document::touch);
    connect(&bench.history(), &History::dataChanged, this, &Document::touch);
    connect(&bench, &Workbench::sweepKept, this, &Document::touch);
}

QString Document::name() const
{
    return m_path.isEmpty() ? "Untitled" : QFileInfo(m_path).fileName();
}

bool Document::isModified() const
{
    if (!m_path.isEmpty())
        return m_revision != m_savedRevision || !(m_settings == m_savedSettings);
    const QString expression = m_settings.request.expression.trimmed();
    const std::deque<Run> &runs = m_bench.history().runs();
    return !areDisposable(m_bench.workspace().entries()) || !m_bench.sweeps().empty() ||
           !(expression.isEmpty() || isAnExamples(expression)) || m_bench.script().isEdited() ||
           (m_settings.kernelRequest && !isLesson(*m_settings.kernelRequest)) ||
           std::any_of(runs.begin(), runs.end(), [](const Run &run) {
               return !(run.request.kernel ? isLesson(run.request)
                                           : isAnExamples(run.request.expression)) ||
                      (run.request.inputs && !areDisposable(*run.request.inputs));
           });
}

Work Document::work() const
{
    Work work{{}, m_settings, m_bench.history().runs(), m_bench.sweeps()};
    for (const NamedMatrix &entry : m_bench.workspace().entries())
        work.matrices.push_back({entry, entry.matrix.shape()});
    return work;
}

void Document::setSettings(const Settings &settings)
{
    if (settings == m_settings)
        return;
    m_settings = settings;
    emit changed();
}

// Through the engine, so that nothing which it has yet to deliver lands in the new workspace.
void Document::create()
{
    m_bench.engine().afterTasks([this] { replace({}, {}, 0); });
}

void Document::open(const QString &path, const Then &then)
{
    using Opened = std::pair<Work, uint64_t>;
    const QFileInfo file(path);
    m_bench.engine().start<Opened>(
        "Opening " + file.fileName(),
        [path](const Call &call, Opened &opened) {
            opened.second = fileStamp(path);
            return readWork(call, path, opened.first);
        },
        [this, path = file.absoluteFilePath(), then](Opened opened) {
            const std::vector<RunInput> matrices = opened.first.matrices;
            replace(std::move(opened.first), path, opened.second);
            emit stored(matrices);
            if (then)
                then();
        });
}

void Document::save(const QString &path, const Then &then)
{
    const bool isOwn =
        !m_path.isEmpty() && QFile::exists(path) && QFileInfo(path) == QFileInfo(m_path);
    write(path, isOwn || path == m_path ? m_stamp : nullptr, then);
}

// Without a stamp, it replaces whatever is there.
void Document::write(const QString &path, const Stamp &known, const Then &then)
{
    const QFileInfo file(path);
    const Work now = work();
    const Stamp stamp = known ? known : share(0);
    const Stamp foreign = share(0); // of the file that was found instead
    m_bench.engine().perform(
        "Saving " + file.fileName(),
        [writer = std::make_shared<WorkWriter>(now), path, known, stamp,
         foreign](const Call &call) {
            const uint64_t expected = known ? known->load() : fileStamp(path);
            uint64_t found = expected;
            const ga_status status = writer->write(call, path, GA_DEFAULT_HISTORY_BYTES, &found);
            if (status != GA_OK && (!known || found == expected || found == 0))
                return status;
            *(status == GA_OK ? stamp : foreign) = found;
            return GA_OK;
        },
        [this, path = file.absoluteFilePath(), matrices = now.matrices, settings = m_settings,
         revision = m_revision, stamp, foreign, then] {
            if (*foreign != 0) {
                emit conflicted([this, path, foreign, then] { write(path, foreign, then); }, then);
                return;
            }
            m_path = path;
            m_stamp = stamp;
            m_savedSettings = settings;
            m_savedRevision = revision;
            emit stored(matrices);
            emit changed();
            emit m_bench.saved(path);
            if (then)
                then();
        });
}

void Document::restore(Work work, const QString &path, uint64_t stamp)
{
    replace(std::move(work), path, stamp);
    touch();
}

void Document::touch()
{
    m_revision++;
    emit changed();
}

void Document::replace(Work work, const QString &path, uint64_t stamp)
{
    std::vector<NamedMatrix> matrices;
    for (RunInput &entry : work.matrices) {
        if (entry.matrix)
            matrices.push_back(std::move(entry));
        else
            emit m_bench.engine().noted("The cells of " + entry.name + " were not kept.");
    }
    m_bench.distrust(work.settings.request);
    for (const Run &run : work.runs)
        m_bench.distrust(run.request);
    m_bench.replace(std::move(matrices), std::move(work.runs), std::move(work.sweeps));
    std::array<QString, 2> &devices = work.settings.request.devices;
    for (size_t side = 0; side < devices.size(); side++) {
        if (devices[side].isEmpty() && m_bench.devices())
            devices[side] = m_bench.devices()->pair[side];
    }
    m_bench.script().replace(work.settings.script);
    m_settings = work.settings;
    emit settingsReplaced(work.settings);
    noteAbsentDevices();

    m_path = path;
    m_stamp = share(stamp);
    m_savedSettings = m_settings; // as far as the controls could take them
    m_savedRevision = m_revision;
    emit replaced();
    emit changed();
}

void Document::noteAbsentDevices()
{
    for (const QString &choice : m_settings.request.devices) {
        const QString id = text::deviceId(choice);
        if (m_bench.devices() && !m_bench.hasDevice(id))
            emit m_bench.engine().noted("This workspace uses " + id +
                                        ", which this machine lacks. Its runs can be looked at; "
                                        "pick another device for a new one.");
    }
}
