//! Derivatives against finite differences, over random wiring, delays and processing.

use super::curvature::{Curvature, Form};
use super::*;
use crate::nn::{NetInput, Port, ProcessFn, Series, Source, Transfer, Weighting};
use crate::numeric::Matrix;
use proptest::prelude::*;

struct Dice(Random);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        (self.0.uniform() * count as f64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn series(&mut self, rows: usize, samples: usize, steps: usize) -> Series<'static> {
        Series { values: (0..rows * samples * steps).map(|_| self.0.uniform()).collect(), rows, samples, steps }
    }

    fn port(&mut self, rows: usize) -> Port {
        use ProcessFn::*;
        let mut port = Port::new("port");
        let chain: &[ProcessFn] = self.pick(&[&[][..], &[MinMax], &[RemoveConstant, Standard], &[MinMax, Components]]);
        port.set_processing(chain.iter().map(|&function| function.into())).unwrap();
        port.fit(&self.series(rows, 9, 1)).unwrap();
        port
    }

    /// A `plain` network has no memory, and only sums of products.
    fn problem(&mut self, plain: bool) -> (Network, Data<'static>) {
        use Transfer::*;
        let (mut network, inputs, layers) = (Network::default(), 1 + self.below(2), 1 + self.below(3));
        network.set_counts(inputs, layers).unwrap();
        network.inputs = (1..=inputs).map(|rows| self.port(rows)).collect();
        for (index, layer) in network.layers.iter_mut().enumerate() {
            layer.dimensions = vec![1 + self.below(3)];
            layer.transfer = self.pick(&[Tansig, Logsig, Purelin, Softmax, Radbas, Radbasn, Elliot]);
            layer.output = (index + 1 == layers || self.below(3) == 0).then(|| self.port(layer.size()));
            layer.net_input = if !plain && self.below(4) == 0 { NetInput::Product } else { NetInput::Sum };
            let readable = (0..if plain { index } else { layers }).map(Source::Layer);
            for source in (0..inputs).map(Source::Input).chain(readable).chain([Source::Bias]) {
                let delays: &[usize] = match source {
                    _ if source != Source::Input(0) && self.below(3) == 0 => continue,
                    Source::Layer(from) if from >= index => self.pick(&[&[1][..], &[1, 2], &[2]]),
                    Source::Layer(_) if plain => &[0],
                    Source::Bias => &[0],
                    _ => self.pick(&[&[0][..], &[0, 2], &[1]]),
                };
                let weight = layer.connect(source);
                weight.delays = delays.to_vec();
                if !plain && source != Source::Bias && self.below(4) == 0 {
                    weight.function = self.pick(&[Weighting::Dist, Weighting::Negdist]);
                }
            }
        }
        network.resize().unwrap();
        network.weights_mut().for_each(|weight| weight.values.apply(|w| *w = self.0.uniform() - 0.5));
        let (samples, steps) = (1 + self.below(3), 2 + self.below(4));
        let mut targets = self.series(network.output_rows(), samples, steps);
        targets.values.to_mut()[0] = self.pick(&[0.5, f64::NAN]);
        let data = Data {
            inputs: self.series(network.input_rows(), samples, steps),
            input_states: Some(self.series(network.input_rows(), samples, network.input_delays())),
            layer_states: Some(self.series(network.neuron_count(), samples, network.layer_delays())),
            error_weights: (self.below(2) == 0).then(|| self.series(network.output_rows(), samples, steps)),
            targets: Some(targets),
        };
        (network, data)
    }
}

/// The weighted errors by plain simulation, 0 where there is no target.
fn errors(network: &Network, data: &Data, x: &[f64]) -> Matrix {
    let errors = data.targets.as_ref().unwrap().minus(&network.with_weights(x).run(data).unwrap().outputs).values;
    let root = |index: usize| data.error_weights.as_ref().map_or(1.0, |weights| weights.values[index].sqrt());
    Matrix::from_fn(errors.len(), 1, |index, _| if errors[index].is_nan() { 0.0 } else { root(index) * errors[index] })
}

fn central_differences(x: &[f64], mut f: impl FnMut(&[f64]) -> Matrix) -> Matrix {
    let mut moved = |index: usize, by: f64| {
        let mut x = x.to_vec();
        x[index] += by;
        f(&x)
    };
    let columns: Vec<Matrix> = (0..x.len()).map(|index| (moved(index, 1e-6) - moved(index, -1e-6)) / 2e-6).collect();
    Matrix::from_fn(columns[0].len(), x.len(), |row, column| columns[column][row])
}

fn assert_near(found: &[f64], expected: &Matrix) {
    let gap = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    assert!(found.len() == expected.len() && gap <= 1e-5 * (1.0 + expected.amax()), "{found:?} is not {expected}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn gradients_agree_with_finite_differences(seed: u32, plain: bool, summed: bool, regularization in 0.0..0.5) {
        let (mut network, data) = Dice(Random::new(seed)).problem(plain);
        network.perform = if summed { PerformFn::Sse } else { PerformFn::Mse }.into();
        network.perform.params.set_number("regularization", regularization);
        let (plan, loss) = (Plan::new(&network).unwrap(), Loss::new(&network.perform).unwrap());
        let batches = Set::load(&plan, loss, &data, (&Split::undivided(&data), 0), Blocks::Efficient, usize::MAX).unwrap();
        let mut objective = Objective::new(&plan, loss, batches).unwrap();
        let mut point = Point { x: network.weight_vector(), ..Point::default() };
        objective.evaluate(&mut point);
        let scale = objective.scale();
        let performance = |x: &[f64]| {
            Matrix::from_element(1, 1, scale * errors(&network, &data, x).norm_squared() + loss.penalty(x))
        };
        assert_near(&[point.f], &performance(&point.x));
        assert_near(&point.g, &central_differences(&point.x, performance));
    }

    #[test]
    fn every_form_of_curvature_gives_the_step_of_the_numerical_jacobian(seed: u32, plain: bool, streamed: bool) {
        let (network, data) = Dice(Random::new(seed)).problem(plain);
        let (plan, loss) = (Plan::new(&network).unwrap(), Loss::new(&network.perform).unwrap());
        let x = network.weight_vector();
        let most_held = if streamed { 0 } else { usize::MAX };
        let load = |blocks| Set::load(&plan, loss, &data, (&Split::undivided(&data), 0), blocks, most_held);
        let objective = Objective::new(&plan, loss, load(Blocks::Efficient).unwrap()).unwrap();
        let jacobian = -central_differences(&x, |x| errors(&network, &data, x));
        let system = 0.5 * jacobian.tr_mul(&jacobian) + 0.3 * Matrix::identity(x.len(), x.len());
        let decay = 0.1 * Matrix::from_column_slice(x.len(), 1, &x);
        let pull = 0.5 * jacobian.tr_mul(&errors(&network, &data, &x)) - decay;
        let expected = system.lu().solve(&pull).unwrap();
        for form in [Form::ByRows, Form::Dual].into_iter().chain(plain.then_some(Form::Layered)) {
            let (mut curvature, mut step) = (Curvature::new(form, &objective, load).unwrap(), Vec::new());
            // Twice, to show that nothing is left over from an earlier epoch.
            for _ in 0..2 {
                curvature.measure(&objective, &mut Point { x: x.clone(), ..Point::default() });
            }
            prop_assert!(curvature.solve([0.5, 0.1, 0.2], &x, &mut step));
            assert_near(&step, &expected);
        }
    }
}

#[test]
fn training_does_not_depend_on_the_number_of_threads() {
    let mut dice = Dice(Random::new(1));
    let data = Data::new(dice.series(6, 3000, 1), Some(dice.series(2, 3000, 1)));
    for function in [TrainFn::Lm, TrainFn::Scg] {
        let run = |threads| {
            let (mut network, mut random) = (crate::nn::build::feedforward(&[20], function).unwrap(), Random::new(2));
            network.train.params.set_number("epochs", 2.0);
            network
                .configure(&[Some(data.inputs.borrowed())], std::slice::from_ref(&data.targets), &mut random)
                .unwrap();
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| {
                    let observer = &mut |_: &Progress| Ok(Flow::Continue);
                    network.train(
                        &data,
                        Training { held_out: [None, None], keep_last: true, random: &mut random, observer },
                    )
                })
                .unwrap();
            network.weight_vector()
        };
        assert_eq!(run(1), run(3));
    }
}
