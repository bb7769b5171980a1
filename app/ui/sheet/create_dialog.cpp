#include "ui/sheet/create_dialog.h"

#include "ui/common/dialogs.h"
#include "ui/common/form_dialog.h"
#include "ui/common/parts.h"
#include "ui/common/pickers.h"
#include "ui/session/making.h"

namespace
{

struct Content {
    ga_recipe_kind kind;
    const char *title, *origin;
};

constexpr std::array contents{Content{GA_RECIPE_ZEROS, "Zeros, to type into", "typed"},
                              Content{GA_RECIPE_ONES, "Ones", "ones"},
                              Content{GA_RECIPE_IDENTITY, "Identity", "identity"},
                              Content{GA_RECIPE_RAMP, "Ramp, row by row", "ramp"},
                              Content{GA_RECIPE_UNIFORM, "Random, from 0 to 1", "uniform"},
                              Content{GA_RECIPE_NORMAL, "Random, normal", "normal"},
                              Content{GA_RECIPE_HILBERT, "Hilbert, ill-conditioned", "Hilbert"}};

class CreateDialog : public FormDialog
{
public:
    CreateDialog(Workbench &bench, QWidget *parent)
        : FormDialog(parent, "New matrix", "Create"), m_bench(bench),
          m_name(addText("&Name", bench.workspace().unusedName())),
          m_rows(addNumber("&Rows", 1, 3)), m_cols(addNumber("&Columns", 1, 3)),
          m_type(addChoice("&Type", new TypePicker)), m_content(addChoice("C&ells", new QComboBox)),
          m_start(addText("&Start", "1")), m_step(addText("Ste&p", "1")),
          m_seed(addNumber("See&d", 0, 0))
    {
        m_type->choose(GA_FLOAT64);
        for (const Content &content : contents)
            m_content->addItem(content.title);
        for (QComboBox *box : {static_cast<QComboBox *>(m_type), m_content})
            connect(box, indexChanged, this, &CreateDialog::follow);
        for (QSpinBox *box : {m_rows, m_cols})
            connect(box, numberChanged, this, &FormDialog::check);
        connect(this, &QDialog::accepted, this, &CreateDialog::create);
        setCheck([this] { return refusal(); });
        follow();
    }

private:
    QSpinBox *addNumber(const QString &name, int least, int value)
    {
        QSpinBox *box = numberBox(least);
        box->setValue(value);
        return addChoice(name, box);
    }

    template <typename Field>
    Field *addChoice(const QString &name, Field *field)
    {
        add(name, field);
        return field;
    }

    const Content &content() const { return contents.at(m_content->currentIndex()); }
    bool isRamp() const { return content().kind == GA_RECIPE_RAMP; }
    bool isRandom() const
    {
        return content().kind == GA_RECIPE_UNIFORM || content().kind == GA_RECIPE_NORMAL;
    }

    void follow()
    {
        setShown(m_start, isRamp());
        setShown(m_step, isRamp());
        setShown(m_seed, isRandom());
        check();
    }

    ga_recipe recipe() const
    {
        const auto number = [](const QLineEdit *field) {
            ga_scalar value{};
            ga_parse_scalar(qUtf8Printable(field->text()), &value, nullptr);
            return value.re;
        };
        ga_recipe made = GA_RECIPE_INIT;
        made.kind = content().kind;
        made.shape = {m_rows->value(), m_cols->value(), m_type->choice()};
        made.start = number(m_start);
        made.step = number(m_step);
        made.seed = m_seed->value();
        return made;
    }

    QString refusal() const
    {
        QString reason = m_bench.workspace().nameRefusal(m_name->text());
        for (const QLineEdit *field : {m_start, m_step}) {
            if (reason.isEmpty() && isRamp())
                reason = cellRefusal(GA_FLOAT64, field->text());
        }
        const ga_recipe asked = recipe();
        std::array<char, GA_RECIPE_TEXT_SIZE> expression{};
        ga_error error{};
        ga_recipe_check(&asked, expression.data(), &error);
        return reason.isEmpty() ? QString(error.message) : reason;
    }

    void create()
    {
        const QString seed = isRandom() ? QString(", seed %1").arg(m_seed->value()) : QString();
        generateMatrix(m_bench, m_name->text(), recipe(), content().origin + seed);
    }

    Workbench &m_bench;
    QLineEdit *m_name;
    QSpinBox *m_rows, *m_cols;
    TypePicker *m_type;
    QComboBox *m_content;
    QLineEdit *m_start, *m_step;
    QSpinBox *m_seed;
};

} // namespace

void askToCreate(Workbench &bench, QWidget *parent)
{
    present(new CreateDialog(bench, parent));
}
