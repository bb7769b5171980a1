#include "ui/devices/doctor_dialog.h"

#include "ui/session/verdict_banner.h"

#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QPainter>
#include <QPointer>
#include <QScrollArea>

namespace
{

constexpr QSize dialogSize(780, 620);
constexpr int nameWidth = 104;
constexpr const char *dialogName = "doctor";
constexpr Badge neutral{Glyph::Information, theme::Tone::Neutral};

struct Outcome {
    std::shared_ptr<ga_checkup> checkup;
    QString text;
};

Badge badgeOf(ga_health health)
{
    switch (health) {
    case GA_HEALTH_GOOD:
        return {Glyph::Tick, theme::Tone::Good};
    case GA_HEALTH_DOUBTFUL:
        return {Glyph::Exclamation, theme::Tone::Doubtful};
    case GA_HEALTH_FAILED:
        return {Glyph::Close, theme::Tone::Bad};
    case GA_HEALTH_ABSENT:
        break;
    }
    return neutral;
}

class Mark : public QWidget
{
public:
    explicit Mark(ga_health health) : m_badge(badgeOf(health))
    {
        setFixedSize(fontMetrics().height(), fontMetrics().height());
        setAccessibleName(ga_health_name(health));
        setToolTip(ga_health_name(health));
    }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        m_badge.paint(painter, rect(), palette());
    }

private:
    Badge m_badge;
};

QGridLayout *addCard(QVBoxLayout *cards, const QString &device)
{
    auto *card = new Card;
    auto *heading = new Label(device);
    heading->setFont(theme::font(1.15, true));
    heading->elide();
    auto *grid = new QGridLayout(card);
    grid->setContentsMargins(4, 10, 4, 12);
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(6);
    grid->setColumnMinimumWidth(1, nameWidth);
    grid->setColumnStretch(2, 1);
    grid->addWidget(heading, 0, 0, 1, 3);
    cards->addWidget(card);
    return grid;
}

void addSymptom(QGridLayout *grid, const ga_symptom &symptom)
{
    const int row = grid->rowCount();
    const auto addText = [grid](int at, Label *label) {
        label->setWordWrap(true);
        label->setAlignment(Qt::AlignLeft | Qt::AlignTop);
        grid->addWidget(label, at, 2);
    };
    const bool isGood = symptom.health == GA_HEALTH_GOOD;
    grid->addWidget(new Mark(symptom.health), row, 0, Qt::AlignTop);
    grid->addWidget(new Label(symptom.name), row, 1, Qt::AlignTop);
    auto *sentence = new Label(symptom.sentence, isGood ? Label::Faint : Label::Normal);
    sentence->setFont(theme::font(1, !isGood));
    addText(row, sentence);
    if (*symptom.remedy)
        addText(row + 1, new Label(symptom.remedy));
}

ga_status examine(const Call &call, const QByteArray &device, Outcome &outcome)
{
    ga_checkup *checkup = nullptr;
    char *text = nullptr;
    ga_status status = ga_doctor(call.session, device.isEmpty() ? nullptr : device.constData(),
                                 call.observer, &checkup, call.error);
    if (status == GA_OK)
        status = ga_checkup_text(checkup, &text, call.error);
    outcome = {{checkup, ga_checkup_free}, text};
    free(text);
    return status;
}

} // namespace

void DoctorDialog::showFor(Workbench &bench, QWidget *window)
{
    auto *dialog = dynamic_cast<DoctorDialog *>(window->findChild<QDialog *>(dialogName));
    if (!dialog)
        dialog = new DoctorDialog(bench, window);
    dialog->show();
    dialog->raise();
    dialog->activateWindow();
    dialog->check();
}

DoctorDialog::DoctorDialog(Workbench &bench, QWidget *parent)
    : QDialog(parent), m_engine(bench.engine()), m_banner(new VerdictBanner),
      m_list(new QScrollArea), m_subject(new QComboBox), m_again(new QPushButton("Check &again")),
      m_copy(new QPushButton("&Copy as text"))
{
    setObjectName(dialogName);
    setWindowTitle("Check set-up");
    setAttribute(Qt::WA_DeleteOnClose);
    layOut();
    offer(bench.devices());
    resize(dialogSize.boundedTo(parent->size()));

    connect(&bench, &Workbench::devicesFound, this, [this, &bench] { offer(bench.devices()); });
    connect(m_subject, qOverload<int>(&QComboBox::activated), this, &DoctorDialog::check);
    connect(m_again, &QPushButton::clicked, this, &DoctorDialog::check);
    connect(m_copy, &QPushButton::clicked, this,
            [this] { QGuiApplication::clipboard()->setText(m_text); });
    connect(&m_engine, &Engine::progressed, this, [this](const QString &stage) {
        if (m_isChecking)
            m_banner->present(neutral, "Checking…", stage);
    });
    connect(&m_engine, &Engine::busyChanged, this, [this](bool busy) {
        if (busy || !m_isChecking)
            return;
        setChecking(false);
        m_banner->present(neutral, "The check ended before it was done.", {});
    });
}

DoctorDialog::~DoctorDialog()
{
    Engine::cancel(m_task);
}

void DoctorDialog::layOut()
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setWidgetResizable(true);
    m_list->viewport()->setBackgroundRole(QPalette::Base);
    m_subject->setAccessibleName("What to check");
    m_subject->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_again->setAccessibleName("Check again");
    m_copy->setAccessibleName("Copy as text");
    auto *close = new QPushButton("Close");
    close->setDefault(true);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    auto *bottom = new QHBoxLayout;
    bottom->addWidget(m_subject);
    bottom->addWidget(m_again);
    bottom->addWidget(m_copy);
    bottom->addStretch();
    bottom->addWidget(close);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(pageMargins);
    layout->setSpacing(10);
    layout->addWidget(m_banner);
    layout->addWidget(m_list, 1);
    layout->addLayout(bottom);
}

void DoctorDialog::offer(const ga_device_list *devices)
{
    const QString chosen = m_subject->currentText();
    m_subject->clear();
    m_subject->addItem("This computer");
    for (size_t i = 0; devices && i < devices->count; i++) {
        if (const ga_device &device = *devices->devices[i]; *device.host)
            m_subject->addItem(device.id, QByteArray(device.id));
    }
    m_subject->setCurrentText(chosen);
    m_subject->setVisible(m_subject->count() > 1);
}

void DoctorDialog::setChecking(bool isChecking)
{
    m_isChecking = isChecking;
    m_subject->setEnabled(!isChecking);
    m_again->setEnabled(!isChecking);
    m_copy->setEnabled(!m_text.isEmpty());
}

// On the window's own engine, so that it neither disturbs a run's timings nor is disturbed by one.
void DoctorDialog::check()
{
    if (m_isChecking)
        return;
    m_text.clear();
    setChecking(true);
    delete m_list->takeWidget();
    m_banner->present(neutral, "Checking…", {});
    m_task = m_engine.start<Outcome>(
        "Checking the set-up",
        [device = m_subject->currentData().toByteArray()](const Call &call, Outcome &outcome) {
            return examine(call, device, outcome);
        },
        [self = QPointer(this)](const Outcome &outcome) {
            if (!self)
                return;
            self->m_text = outcome.text;
            self->present(*outcome.checkup);
        });
}

void DoctorDialog::present(const ga_checkup &checkup)
{
    setChecking(false);
    m_banner->present(badgeOf(checkup.health), checkup.headline, {});
    auto *content = new QWidget;
    auto *cards = new QVBoxLayout(content);
    cards->setContentsMargins({});
    cards->setSpacing(10);
    QGridLayout *grid = nullptr;
    QString device;
    for (size_t i = 0; i < checkup.count; i++) {
        const ga_symptom &symptom = *checkup.symptoms[i];
        if (std::exchange(device, symptom.device) != symptom.device || !grid)
            grid = addCard(cards, device);
        addSymptom(grid, symptom);
    }
    cards->addStretch(1);
    m_list->setWidget(content);
}
