//! The shapes that an obstacle goes through. Only the few that are in use are held.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::description::Pose;
use crate::numerics::math::{Vec3, is_finite};

/// A step looks at the keys on both sides of both its ends.
const KEPT: usize = 4;

type Shape = Arc<[Vec3]>;

pub struct Poses {
    /// In order of time. There is at least one.
    keys: Vec<(f64, Pose)>,
    vertices: usize,
    recent: Mutex<VecDeque<(usize, Shape)>>,
}

impl Poses {
    pub fn new(keys: Vec<(f64, Pose)>, vertices: usize) -> Self {
        Self { keys, vertices, recent: Mutex::default() }
    }

    pub fn last_time(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key.0)
    }

    /// What is wrong with the first pose that cannot be used.
    pub fn fault(&self) -> Option<String> {
        (0..self.keys.len()).find_map(|key| self.shape(key).err())
    }

    /// The first fault of the poses that need no reading.
    pub fn given_fault(&self) -> Option<String> {
        (0..self.keys.len())
            .filter(|&key| matches!(self.keys[key].1, Pose::Given(_)))
            .find_map(|key| self.shape(key).err())
    }

    fn shape(&self, key: usize) -> Result<Shape, String> {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, shape)) = recent.iter().find(|known| known.0 == key) {
            return Ok(shape.clone());
        }
        let (time, shape) = (self.keys[key].0, self.keys[key].1.read()?);
        if shape.len() != self.vertices {
            return Err(format!(
                "the pose at {time} s has {} vertices, and the mesh has {}",
                shape.len(),
                self.vertices
            ));
        }
        if let Some(vertex) = shape.iter().position(|point| !is_finite(point)) {
            return Err(format!("vertex {vertex} of the pose at {time} s is not finite"));
        }
        recent.truncate(KEPT - 1);
        recent.push_front((key, shape.clone()));
        Ok(shape)
    }

    pub fn at(&self, time: f64) -> Result<Vec<Vec3>, String> {
        let next = self.keys.partition_point(|key| key.0 < time);
        if next == 0 || next == self.keys.len() {
            return Ok(self.shape(next.saturating_sub(1))?.to_vec());
        }
        let share = (time - self.keys[next - 1].0) / (self.keys[next].0 - self.keys[next - 1].0);
        let (from, to) = (self.shape(next - 1)?, self.shape(next)?);
        Ok(from.iter().zip(to.iter()).map(|(from, to)| from + (to - from) * share).collect())
    }

    /// Between two times: the longest way of any vertex, and the most by which one is longer than the straight way. Past a way of
    /// `most`, no further keys are read and both are infinite.
    pub fn way(&self, [start, end]: [f64; 2], most: f64) -> Result<[f64; 2], String> {
        let (first, mut ways) = (self.at(start)?, vec![0.0; self.vertices]);
        let mut last = first.clone();
        for time in self.keys.iter().map(|key| key.0).filter(|&time| time > start && time < end).chain([end])
        {
            if ways.iter().any(|&way| way > most) {
                return Ok([f64::INFINITY; 2]);
            }
            let next = self.at(time)?;
            ways.iter_mut()
                .zip(next.iter().zip(&last))
                .for_each(|(way, (to, from))| *way += (to - from).norm());
            last = next;
        }
        let detours =
            ways.iter().zip(last.iter().zip(&first)).map(|(way, (to, from))| way - (to - from).norm());
        Ok([ways.iter().copied().fold(0.0, f64::max), detours.fold(0.0, f64::max)])
    }
}
